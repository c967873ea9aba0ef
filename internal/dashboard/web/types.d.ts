// api.d.ts is generated from ../openapi.json, so the scripts are checked against the server's types.
type Schemas = import("./api").components["schemas"];
type Paths = import("./api").paths;

/** What a GET of a path under api/ gives. */
type Reply<Path extends string> = `/api/${Path}` extends keyof Paths
  ? Paths[`/api/${Path}`] extends { get: { responses: { 200: { content: { "application/json": infer Body } } } } } ? Body : never
  : never;

/** A query's parameters. Empty ones are left out. */
type Params = Record<string, string | number | boolean | null | undefined | string[]>;

/** A request's state. It has neither data nor an error while it loads, and both if asking again has failed. */
interface Answer<Data> { data?: Data; error?: string; late?: boolean; retry: () => void }

type Children = import("preact").ComponentChildren;
type Tally = Schemas["Tally"];
type Period = { from: string; to: string };
type Cell = string | number | boolean | null | undefined;
/** `optional` in the class hides a column on a phone. `label` stands for a title that is not plain text, in a stacked row. */
interface Column<Row> { title: Children; cell: (row: Row) => Children; class?: string; label?: string }
