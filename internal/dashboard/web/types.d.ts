// api.d.ts is generated from ../openapi.json, so the scripts are checked against the server's types.
type Schemas = import("./api").components["schemas"];
type Paths = import("./api").paths;

/** What a GET of a path under api/ gives. */
type Reply<Path extends string> = `/api/${Path}` extends keyof Paths
  ? Paths[`/api/${Path}`] extends { get: { responses: { 200: { content: { "application/json": infer Body } } } } } ? Body : never
  : never;

/** A query's parameters. Empty ones are left out. */
type Params = Record<string, string | number | boolean | null | undefined | string[]>;

/** A request's state. It has neither data nor an error while it loads. */
interface Answer<Data> { data?: Data; error?: string; retry: () => void }

type Children = import("preact").ComponentChildren;
type Tally = Schemas["Tally"];
type Period = { from: string; to: string };
type Cell = string | number | boolean | null | undefined;
interface Column<Row> { title: Children; cell: (row: Row) => Children; class?: string }
