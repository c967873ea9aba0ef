SELECT zone, themes, toUnixTimestamp(now()) FROM figure_basis
