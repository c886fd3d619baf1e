// Moves and magnifies an SVG group inside a stage, by mouse, wheel, touch or calls.

const MAX_SCALE = 30;
const TAP_SLACK = 6;

export class PanZoom {
  /** `onTap` gets the tapped point, in the picture's pixels. */
  constructor(stage, group, width, height, onTap) {
    Object.assign(this, { stage, group, width, height });
    const pointers = new Map();
    let travelled = 0;
    const local = ({ clientX, clientY }) => {
      const { left, top } = stage.getBoundingClientRect();
      return [clientX - left, clientY - top];
    };
    stage.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      stage.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, local(event));
      travelled = pointers.size > 1 ? Infinity : 0;
    });
    stage.addEventListener("pointermove", (event) => {
      const before = pointers.get(event.pointerId);
      if (!before) return;
      const now = local(event);
      const other = [...pointers.values()].find((point) => point !== before);
      pointers.set(event.pointerId, now);
      travelled += distance(before, now);
      this.move((now[0] - before[0]) / pointers.size, (now[1] - before[1]) / pointers.size);
      if (other) {
        const middle = [(now[0] + other[0]) / 2, (now[1] + other[1]) / 2];
        this.zoom(distance(now, other) / (distance(before, other) || 1), middle);
      }
    });
    stage.addEventListener("pointerup", (event) => {
      if (pointers.delete(event.pointerId) && travelled < TAP_SLACK) onTap(this.pointAt(local(event)));
    });
    stage.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
    stage.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), local(event));
    }, { passive: false });
    addEventListener("resize", () => this.move(0, 0));
    this.fit();
  }

  get middle() {
    return [this.stage.clientWidth / 2, this.stage.clientHeight / 2];
  }

  get fittingScale() {
    return Math.min(this.stage.clientWidth / this.width, this.stage.clientHeight / this.height);
  }

  pointAt([x, y]) {
    return [(x - this.x) / this.scale, (y - this.y) / this.scale];
  }

  fit() {
    this.centre([this.width / 2, this.height / 2], this.fittingScale);
  }

  centre([x, y], scale) {
    Object.assign(this, { scale, x: this.middle[0] - x * scale, y: this.middle[1] - y * scale });
    this.move(0, 0);
  }

  zoom(factor, around = this.middle) {
    const [x, y] = this.pointAt(around);
    this.scale = clamp(this.scale * factor, this.fittingScale, MAX_SCALE);
    Object.assign(this, { x: around[0] - x * this.scale, y: around[1] - y * this.scale });
    this.move(0, 0);
  }

  /** The stage's middle always stays on the picture. */
  move(across, down) {
    const [x, y] = this.middle;
    this.x = clamp(this.x + across, x - this.width * this.scale, x);
    this.y = clamp(this.y + down, y - this.height * this.scale, y);
    this.group.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
    this.stage.classList.toggle("close", this.scale > 2);
  }
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
