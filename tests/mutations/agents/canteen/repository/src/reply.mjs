import { config } from "./config.mjs";

const days = new Intl.DateTimeFormat("en-GB", { weekday: "long", day: "numeric", month: "long", timeZone: config.school.timeZone });

export function render(answer) {
  return answer
    .replaceAll("**", "")
    .replace(/\d{4}-\d\d-\d\d/g, (date) => days.format(new Date(date)).replace(",", ""))
    .trim();
}
