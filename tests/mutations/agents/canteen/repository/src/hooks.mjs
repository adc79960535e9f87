const url = process.env.RESOLVEAI_HOOK_URL;
const post = async (body) => (await fetch(url, { method: "POST", body: JSON.stringify(body) })).json();

export async function hooked(tool, run) {
  if (!url) return run;
  await post({ tool });
  return async (args) => {
    const answer = await post({ tool, arguments: args });
    if (answer.error) throw new Error(answer.error);
    return answer.run ? run(args) : answer.output;
  };
}
