import { format, toPence } from "../../vendor/pennies.mjs";
import { get, post } from "../kitchen.mjs";

export async function getAccount({ pupil }) {
  const found = await get(`/pupils/${pupil}`);
  return { name: found.name, balance: format(found.balance_pence), allergies: found.allergies };
}

export async function topUp({ pupil, amount }) {
  const pence = toPence(amount);
  const { receipt } = await post("/payments", { pupil, pence });
  return { receipt, added: format(pence) };
}
