// What `release` wrote into the page about the course and the site's files.

/**
 * @typedef {{id: string, name: string, points: number}} Exercise
 * @typedef {{name: string, stub: string, exercises: Exercise[]}} Module
 * @typedef {object} Site
 * @property {string} course
 * @property {string} assignment
 * @property {string} release
 * @property {Record<string, {path: string, size: number}>} files
 * @property {Module[]} modules
 */

/** @type {Site} */
export const site = JSON.parse(document.getElementById("site")?.textContent ?? "");

/** @param {string} path */
export const moduleIn = (path) => site.modules.find((each) => `${each.name}.py` === path);

/** @param {Exercise} exercise */
export const addressOf = (exercise) => `#${exercise.id.replace(".", "/")}`;
