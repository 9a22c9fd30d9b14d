import { byId, make } from "./dom.js";
import { linkTo } from "./route.js";
import { Table, figureKey } from "./table.js";
import { gaugeElement } from "./verdict.js";
/** @import { Column } from "./table.js" */
/** @import { Architecture, Kernel, Module, Report } from "./types.js" */
/** @import { Search } from "./search.js" */

/** @typedef {{arch: Architecture, module: Module, kernel?: Kernel}} Ranked */

/**
 * @param {string} pane
 * @param {string[]} headings
 */
function rankingTable(pane, headings) {
  const placeOf = (/** @type {Ranked} */ row) => row.kernel ?? row.module;
  /** @type {Column<Ranked>[]} */
  const columns = [
    {
      heading: "Name",
      key: (row) => placeOf(row).own.name.toLowerCase(),
      cell: ({ arch, module, kernel }) => [
        (kernel ?? module).own.name,
        make("span.muted", {}, " ", kernel && arch.modules.length > 1 ? module.own.name : module.own.remarks),
      ],
    },
    {
      heading: "Nearest limit",
      kind: "bar",
      key: (row) => placeOf(row).rank ?? 0,
      cell: (row) => [gaugeElement(placeOf(row).fullest)],
    },
    ...headings.map((heading, index) => ({
      heading,
      kind: "figure",
      key: (/** @type {Ranked} */ row) => figureKey(placeOf(row).figures[index]),
      cell: (/** @type {Ranked} */ row) => [placeOf(row).figures[index]],
    })),
  ];
  return new Table(byId(pane), columns, 1, (row) => (location.hash = linkTo(row, placeOf(row).fullest.map)));
}

/** The modules and kernels of one architecture, as two sortable tables. */
export class Overview {
  #modules;
  #kernels;

  /** @param {Report} report */
  constructor(report) {
    this.#modules = rankingTable("module-ranking", report.moduleHeadings);
    this.#kernels = rankingTable("kernel-ranking", report.kernelHeadings);
  }

  /**
   * @param {Architecture} arch
   * @param {Search} search
   */
  show(arch, search) {
    const listed = search.list(arch);
    this.#modules.show(listed.map(({ module }) => ({ arch, module })));
    this.#kernels.show(
      listed.flatMap(({ module, kernels }) =>
        kernels.filter(({ rank }) => rank !== undefined).map((kernel) => ({ arch, module, kernel })),
      ),
    );
  }
}
