// Runs mpish off the page's thread, so that the page can end it at any time.
importScripts("wasm_exec.js");

async function start() {
  const response = await fetch("mpish.wasm.gz");
  if (!response.ok) throw new Error("mpish.wasm.gz: " + response.status);
  let code = await response.arrayBuffer();
  if (new Uint8Array(code)[0] !== 0) { // a server may have had the browser unpack it
    code = await new Response(new Blob([code]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  }
  const go = new Go();
  go.run((await WebAssembly.instantiate(code, go.importObject)).instance);
}

const started = start();

onmessage = async ({ data }) => {
  try {
    await started;
    postMessage(JSON.parse(answer(JSON.stringify(data))));
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
