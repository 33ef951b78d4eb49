"""An instructor's input and output folders, side by side."""

from grader.classroom.store import Store
from tests.downloads import rows_of


class Folders:
    def __init__(self, root):
        self.root, self.source, self.out = root, root / "in", root / "out"
        self.store = Store(self.out)

    def scores(self):
        """By student, as they are written."""
        return {row["student"]: row["score"] for row in rows_of(self.out / "grades.csv")}

    def uploaded(self):
        """By Canvas's ID, from a roster that `canvas_sheet` made."""
        return {row["ID"]: row["HW (1)"] for row in rows_of(self.out / "upload.csv") if row["ID"]}


def canvas_sheet(*people):
    """Each is an ID and a name."""
    rows = "".join(f'"{name}",{id},A,,\n' for id, name in people)
    return f"Student,ID,Section,HW (1),Midterm (2)\n{rows}"
