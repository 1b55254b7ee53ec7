// This device's own settings. It runs before the first paint, so that a dark page never flashes.
{
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const paint = () => {
    const theme = localStorage.theme || (dark.matches ? "dark" : "light");
    document.documentElement.dataset.theme = theme;
    const colours = getComputedStyle(document.documentElement);
    document.querySelector("[name=theme-color]").content = colours.getPropertyValue("--card");
  };
  paint();
  dark.addEventListener("change", paint);
  addEventListener("DOMContentLoaded", () => {
    for (const select of document.querySelectorAll("#more select")) {
      select.value = localStorage[select.name] ?? "";
      select.onchange = () => {
        localStorage[select.name] = select.value;
        paint();
      };
    }
  });
}
