// Starts the console: signs in if the gateway asks for it, then shows the pages.

import { faultOf, json, remember, token } from "./lib/api.js";
import { fill } from "./lib/dom.js";
import { applyTheme } from "./lib/theme.js";
import { signIn, unreachable } from "./pages/signin.js";
import { shell } from "./shell.js";

try {
  applyTheme();
  const session = await json("console/api/session", { secret: token() }).catch((error) => {
    if (faultOf(error).code !== "unauthorized") throw error;
    const revoked = token() !== "";
    remember("");
    return signIn(revoked);
  });
  // A token revoked in mid-session leads back to the question above.
  addEventListener("unauthorized", () => location.reload());
  shell(session);
} catch (error) {
  fill(document.body, unreachable(faultOf(error)));
}
