import { render } from "preact";
import { App } from "./App";
import { opening } from "./keeping/opening";
import "./style/page.css";
import "./style/controls.css";
import "./style/reports.css";
import "./style/pictures.css";
import "./style/editor.css";

const root = document.getElementById("page");
if (root) render(<App opening={await opening()} />, root);
