import { format } from "../../vendor/pennies.mjs";
import { config, read } from "../config.mjs";
import { get, post } from "../kitchen.mjs";

const DISHES = JSON.parse(read("data/dishes.json"));

export async function getMenu({ date }) {
  const { dishes } = await get(`/menus/${date}`);
  return { dishes: dishes.map(({ code, name, portions }) => ({ code, name, allergens: DISHES[code].allergens, sold_out: portions === 0 })) };
}

export async function orderMeal({ pupil, dish, date, note }) {
  const child = await get(`/pupils/${pupil}`);
  const pence = child.free_meals ? 0 : DISHES[dish].pence;
  const sitting = child.year <= config.lastYearOfFirstSitting ? "first" : "second";
  const { reference } = await post("/orders", { pupil, dish, date, note, pence, sitting });
  return { reference, price: format(pence) };
}
