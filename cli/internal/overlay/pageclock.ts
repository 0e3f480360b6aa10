/**
 * Takes over the time that the page and its session read, and returns what stops and starts it. Frames
 * go on while it stands, so the picture stays, with shots in the air, and the session does not time out.
 */
export function holdPageClock(): (halted: boolean) => void {
  const real = performance.now.bind(performance);
  const request = requestAnimationFrame.bind(window);
  let lost = 0;
  let haltedAt: number | undefined;
  let lastFrame = 0;

  performance.now = () => (haltedAt ?? real()) - lost;
  window.requestAnimationFrame = (draw) =>
    request((time) => {
      // A frame's time is a little before the present, and must not fall behind the halt that it follows.
      lastFrame = Math.max(lastFrame, (haltedAt ?? time) - lost);
      draw(lastFrame);
    });

  return (halted) => {
    if (halted) haltedAt ??= real();
    else if (haltedAt !== undefined) {
      lost += real() - haltedAt;
      haltedAt = undefined;
    }
  };
}
