// The server draws every page. These modules fetch pages without a reload, and handle input.

import { $ } from "./dom.js";
import { reload, start } from "./pages.js";
import { load } from "./storage.js";
import "./announcer.js";
import "./board.js";
import "./forms.js";
import "./games.js";
import "./keys.js";
import "./picker.js";
import "./searches.js";

start();
// The browser requested the first page itself, without the header that asks for labels.
if (load("labels") && $("#board, #picker")) reload();
