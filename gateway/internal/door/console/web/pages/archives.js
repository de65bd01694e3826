import { h } from "../lib/dom.js";
import { pageHeader } from "../lib/parts.js";
export const archivesPage = () => h("div", {}, pageHeader("Archives", ""));
