// Engine sends requests to the worker, which answers them in order.
export class Engine {
  #worker;
  #waiting = [];

  constructor() {
    this.restart();
  }

  // restart ends the worker, whatever it is doing. Requests that wait get null.
  restart() {
    this.#worker?.terminate();
    for (const resolve of this.#waiting.splice(0)) resolve(null);
    this.#worker = new Worker("worker.js");
    this.#worker.onmessage = ({ data }) => this.#waiting.shift()?.(data);
  }

  get busy() {
    return this.#waiting.length > 0;
  }

  ask(request) {
    return new Promise(resolve => {
      this.#waiting.push(resolve);
      this.#worker.postMessage(request);
    });
  }
}
