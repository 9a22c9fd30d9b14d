// A link into the page: #arch=sm_80&module=heat&kernel=blur&map=shared&item=tile. Each part can be left out.

/** @import { Architecture, Kernel, Module, Report, Route } from "./types.js" */

/**
 * @param {Module} module
 * @param {string} wanted Its symbol, its whole name, or the end of its short one, with or without template arguments.
 */
function kernelNamed(module, wanted) {
  const { kernels } = module.own;
  return (
    kernels.find(({ own }) => own.symbol === wanted || own.whole === wanted) ??
    kernels.find(({ own }) => [own.name, own.name.split("<")[0]].some((name) => `::${name}`.endsWith(`::${wanted}`)))
  );
}

/**
 * @param {Report} report
 * @param {URLSearchParams} link
 * @returns {{arch: Architecture, module: Module, kernel?: Kernel} | undefined}
 */
function placeNamed(report, link) {
  const [moduleName, kernelName] = [link.get("module"), link.get("kernel")];
  const preferred = link.get("arch") ?? report.firstArch;
  const architectures = [...report.architectures].sort(
    (a, b) => Number(b.name === preferred) - Number(a.name === preferred),
  );
  if (moduleName === null && kernelName === null) return undefined;
  for (const arch of architectures) {
    const modules = arch.modules.filter(({ own }) => moduleName === null || own.name === moduleName);
    for (const module of modules) {
      const kernel = kernelName === null ? undefined : kernelNamed(module, kernelName);
      if (kernel) return { arch, module, kernel };
    }
    if (moduleName !== null && modules.length > 0) return { arch, module: modules[0] };
  }
  return undefined;
}

/**
 * What the link names, or else as much of that as the report has.
 * @param {Report} report
 * @param {string} hash
 * @returns {Route}
 */
export function routeOf(report, hash) {
  const link = new URLSearchParams(hash.slice(1));
  const named = placeNamed(report, link);
  const archNamed = (/** @type {string | null} */ wanted) => report.architectures.find(({ name }) => name === wanted);
  const keepsArch = named && (!archNamed(link.get("arch")) || named.arch.name === link.get("arch"));
  const arch = keepsArch
    ? named.arch
    : (archNamed(link.get("arch")) ?? archNamed(report.firstArch) ?? report.architectures[0]);
  const module = keepsArch
    ? named.module
    : (arch.modules.find(({ own }) => own.name === arch.firstModule) ?? arch.modules[0]);
  const kernel = keepsArch ? named.kernel : module.own.kernels.find(({ own }) => own.symbol === arch.firstKernel);

  const place = kernel ?? module;
  const firstMap = named ? place.fullest.map : report.overviewFirst ? "overview" : arch.concern.map;
  const wanted = link.get("map") ?? firstMap;
  const maps = [...place.maps, ...module.maps.filter(({ name }) => name === "global"), report.code];
  const map = maps.find(({ name }) => name === wanted) ?? maps.find(({ name }) => name === place.firstBank) ?? maps[0];
  const lacks = (/** @type {string} */ part, /** @type {unknown} */ found) =>
    link.has(part) && !found && `${part} ${link.get(part)}`;
  const missing =
    lacks("arch", archNamed(link.get("arch"))) ||
    lacks("module", keepsArch) ||
    lacks("kernel", keepsArch && kernel) ||
    undefined;
  return { arch, module, kernel, map, missing, overview: wanted === "overview", item: link.get("item") ?? undefined };
}

/**
 * @param {{arch: Architecture, module: Module, kernel?: Kernel}} place
 * @param {string} map
 * @param {string} [item]
 */
export function linkTo({ arch, module, kernel }, map, item) {
  const link = new URLSearchParams({ arch: arch.name, module: module.own.name });
  if (kernel) link.set("kernel", kernel.own.symbol);
  link.set("map", map);
  if (item !== undefined) link.set("item", item);
  return `#${link}`;
}

/** @param {Route} route */
export function pageOf({ overview, map }) {
  return overview ? "overview" : map.name;
}
