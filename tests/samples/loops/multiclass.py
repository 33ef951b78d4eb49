import numpy as np


class OneVsRest:
    def __init__(self, make_classifier):
        self.make_classifier = make_classifier

    def fit(self, X, y):
        self.classes_ = sorted(set(y.tolist()))
        print("classes:", self.classes_)
        self.classifiers_ = []
        for c in self.classes_:
            labels = [1 if label == c else -1 for label in y]
            clf = self.make_classifier()
            clf.fit(X, np.array(labels))
            self.classifiers_.append(clf)
        return self

    def decision_function(self, X):
        columns = [clf.decision_function(X) for clf in self.classifiers_]
        return np.array([[col[r] for col in columns] for r in range(len(X))])

    def predict(self, X):
        answer = []
        for row in self.decision_function(X):
            best = 0
            for i in range(1, len(row)):
                if row[i] > row[best]:
                    best = i
            answer.append(self.classes_[best])
        return np.array(answer)


class OneVsOne:
    def __init__(self, make_classifier):
        self.make_classifier = make_classifier

    def fit(self, X, y):
        self.classes_ = sorted(set(y.tolist()))
        self.classifiers_ = {}
        for i in range(len(self.classes_)):
            for j in range(i + 1, len(self.classes_)):
                rows = []
                labels = []
                for r in range(len(y)):
                    if y[r] == self.classes_[i] or y[r] == self.classes_[j]:
                        rows.append(X[r])
                        labels.append(1 if y[r] == self.classes_[j] else -1)
                clf = self.make_classifier()
                clf.fit(np.array(rows), np.array(labels))
                self.classifiers_[i, j] = clf
        return self

    def predict(self, X):
        k = len(self.classes_)
        scores = {}
        for pair, clf in self.classifiers_.items():
            scores[pair] = np.asarray(clf.decision_function(X)).tolist()
        answer = []
        for r in range(len(X)):
            votes = [0] * k
            conf = [0] * k
            for i, j in scores:
                s = scores[i, j][r]
                if s >= 0:
                    votes[j] += 1
                else:
                    votes[i] += 1
                conf[j] += s
                conf[i] -= s
            best = 0
            for c in range(1, k):
                if votes[c] > votes[best] or (votes[c] == votes[best] and conf[c] > conf[best]):
                    best = c
            answer.append(self.classes_[best])
        return np.array(answer)
