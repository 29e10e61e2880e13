/** The front page holds both languages, and shows one. */

const wanted = new URLSearchParams(location.search).get("language") ?? navigator.language;
document.documentElement.lang = wanted.startsWith("fr") ? "fr" : "en";

export {};
