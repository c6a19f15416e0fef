// The current time of a video. It follows the picture where there is one, and keeps time itself where there is none.

const TICK_MS = 100;

export class Playhead extends EventTarget {
  t = 0;
  playing = false;
  rate = 1;
  #media = null;

  constructor(duration, signal) {
    super();
    this.duration = duration;
    let before = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      if (this.playing) this.#moveTo(this.#media?.currentTime ?? this.t + ((now - before) / 1000) * this.rate);
      if (this.playing && !this.#media && this.t >= duration) this.pause();
      before = now;
    }, TICK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      // Without its source, the element lets go of its connection.
      this.#media?.removeAttribute("src");
      this.#media?.load();
    });
    this.signal = signal;
  }

  /** Calls `listener` now, and whenever the time or state changes. */
  follow(listener) {
    this.addEventListener("change", listener, { signal: this.signal });
    listener();
  }

  /** Hand the time to a video element, or take it back with null. */
  attach(media) {
    this.#media = media;
    if (!media) return this.pause();
    for (const name of ["play", "pause"]) {
      media.addEventListener(name, () => {
        this.playing = !media.paused;
        this.#moveTo(media.currentTime);
      });
    }
    media.currentTime = this.t;
    this.setRate(this.rate);
    if (this.playing) this.play();
  }

  seek(t) {
    this.#moveTo(t);
    if (this.#media) this.#media.currentTime = this.t;
  }

  play() {
    if (this.t >= this.duration - 0.05) this.seek(0);
    this.playing = true;
    this.#media?.play().catch(() => this.pause());
    this.#moveTo(this.t);
  }

  pause() {
    const t = (this.playing && this.#media?.currentTime) || this.t;
    this.playing = false;
    this.#media?.pause();
    this.#moveTo(t);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  setRate(rate) {
    this.rate = rate;
    if (this.#media) this.#media.playbackRate = rate;
  }

  #moveTo(t) {
    this.t = Math.max(0, Math.min(t, this.duration));
    this.dispatchEvent(new Event("change"));
  }
}
