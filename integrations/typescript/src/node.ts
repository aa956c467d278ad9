// All of the package, with what needs Node. Importing it makes probes follow source maps.

import { locateWith } from "./probe.js";
import { sourcePlace } from "./source-place.js";

export { FileLog } from "./file-log.js";
export * from "./index.js";
export { isDriven, serve } from "./serve.js";

locateWith(sourcePlace);
