import { readData } from "./data.js";
import { byId, fill, make } from "./dom.js";
import { MapPage } from "./map.js";
import { Overview } from "./overview.js";
import { showPlaces } from "./places.js";
import { linkTo, pageOf, routeOf } from "./route.js";
import { Search } from "./search.js";
import { showVerdict } from "./verdict.js";
/** @import { Report } from "./types.js" */

const report = /** @type {Report} */ (await readData());
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
const archSwitch = /** @type {HTMLSelectElement} */ (byId("arch"));
let route = routeOf(report, location.hash);
let search = new Search("");
const mapPage = new MapPage(route, search);
const overview = new Overview(report);

function showTabs() {
  const current = route.map.bank && !route.overview ? "Constant" : pageOf(route);
  const tabs = {
    Constant: (route.kernel ?? route.module).firstBank,
    Global: "global",
    Shared: "shared",
    Code: "code",
    Overview: "overview",
  };
  const tab = (/** @type {string[]} */ [label, map]) =>
    make("a", { href: linkTo(route, map), "aria-current": (current === label || current === map) && "page" }, label);
  const hadFocus = byId("tabs").contains(document.activeElement);
  const shown = /** @type {HTMLElement} */ (
    fill(byId("tabs"), Object.entries(tabs).map(tab)).querySelector("[aria-current]")
  );
  if (hadFocus) shown.focus({ preventScroll: true });
}

function showLists() {
  showPlaces(route, search);
  if (route.overview) overview.show(route.arch, search);
}

function showRoute() {
  archSwitch.value = route.arch.name;
  byId("map").hidden = route.overview;
  byId("overview").hidden = !route.overview;
  byId("missing").hidden = !route.missing;
  byId("missing").textContent = `This report has no ${route.missing} here, so it shows another map.`;
  showVerdict(route);
  showTabs();
  mapPage.show(route);
  showLists();
}

function followLink() {
  // A link to a section leaves the map as it is.
  if (location.hash.length > 1 && !location.hash.includes("=")) return;
  route = routeOf(report, location.hash);
  showRoute();
  if (byId("workspace").getBoundingClientRect().top < 0) scrollTo(0, 0);
}

function goToMatch() {
  if (!search.text || (!route.overview && mapPage.selectMatch())) return;
  const match = search.first(route.arch);
  if (!match) return;
  const map = match.map ?? (match.kernel ?? match.module).fullest.map;
  location.hash = linkTo({ arch: route.arch, ...match }, map, match.item);
}

fill(
  archSwitch,
  report.architectures.map(({ name, concern }) =>
    make("option", { value: name }, name, concern.fit === "over" && " (over)"),
  ),
);
archSwitch.addEventListener("change", () => {
  location.hash = linkTo({ ...route, arch: report.architectures[archSwitch.selectedIndex] }, pageOf(route));
});
searchBox.addEventListener("input", () => {
  search = new Search(searchBox.value);
  mapPage.find(search);
  showLists();
});
searchBox.addEventListener("keydown", (event) => event.key === "Enter" && goToMatch());
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === searchBox) return;
  event.preventDefault();
  searchBox.select();
  searchBox.focus();
});
addEventListener("hashchange", followLink);
// Following a finding a second time changes no hash.
byId("findings").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLAnchorElement && target.hash === location.hash) followLink();
});

document.body.classList.add("ready");
showRoute();
