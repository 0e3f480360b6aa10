// Bones and their keyframed clips. A pose takes only arithmetic and square roots.

import * as check from "./check.ts";
import type { BonePose, Quat, Vec3 } from "./handles.ts";

export interface Bone extends BonePose {
  parent: Bone | undefined;
}

/** Each key is its seconds, and then its value. */
type Keys = readonly (readonly number[])[];

export interface Clip {
  duration: number;
  loop: boolean;
  tracks: Map<Bone, { position: Keys; rotation: Keys }>;
}

export interface Rig {
  bones: Map<string, Bone>;
  clips: Map<string, Clip>;
}

export function readRig(path: string, given: unknown): Rig {
  const data = check.object(path, given, ["bones", "clips"]);
  const rig: Rig = { bones: new Map(), clips: new Map() };
  check.list(`${path}.bones`, data.bones).forEach((entry, i) => {
    const at = `${path}.bones[${i}]`;
    const { name, parent, position, rotation } = check.object(at, entry, ["name", "parent", "position", "rotation"]);
    if (rig.bones.has(check.name(`${at}.name`, name))) throw new TypeError(`${at}.name is "${name}", which is taken`);
    rig.bones.set(name as string, {
      parent: parent === undefined ? undefined : check.among(`${at}.parent`, parent, rig.bones),
      position: check.point(`${at}.position`, position ?? [0, 0, 0]),
      rotation: turnOf(`${at}.rotation`, check.numbers(`${at}.rotation`, rotation ?? [0, 0, 0, 1], 4, "[x, y, z, w]")),
    });
  });
  for (const [name, clip] of Object.entries(check.object(`${path}.clips`, data.clips ?? {}))) {
    rig.clips.set(check.name(`a name in ${path}.clips`, name), readClip(`${path}.clips.${name}`, clip, rig));
  }
  return rig;
}

function readClip(path: string, given: unknown, rig: Rig): Clip {
  const data = check.object(path, given, ["duration", "loop", "tracks"]);
  const duration = check.number(`${path}.duration`, data.duration, 0.001);
  const clip: Clip = { duration, loop: check.flag(`${path}.loop`, data.loop ?? false), tracks: new Map() };
  for (const [name, track] of Object.entries(check.object(`${path}.tracks`, data.tracks))) {
    const at = `${path}.tracks.${name}`;
    const { position, rotation } = check.object(at, track, ["position", "rotation"]);
    clip.tracks.set(check.among(`a bone in ${path}.tracks`, name, rig.bones), {
      position: readKeys(`${at}.position`, position, false, duration),
      rotation: readKeys(`${at}.rotation`, rotation, true, duration),
    });
  }
  return clip;
}

function readKeys(path: string, given: unknown, turns: boolean, duration: number): Keys {
  let last = 0;
  return check.list(path, given ?? []).map((entry, i) => {
    const at = `${path}[${i}]`;
    const [time, ...value] = check.numbers(at, entry, turns ? 5 : 4, `[seconds, x, y, z${turns ? ", w" : ""}]`);
    last = check.number(`${at}[0]`, time, last, duration);
    return [last, ...(turns ? turnOf(at, value) : value)];
  });
}

function turnOf(path: string, value: number[]): Quat {
  const turn = unit(value as Quat);
  return turn.every(Number.isFinite) ? turn : check.refuse(path, value, "a rotation, which is not all 0");
}

function unit([x, y, z, w]: Quat): Quat {
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  return [x / length, y / length, z / length, w / length];
}

/** Blends the keys around a time in a straight line. A rotation goes the short way round. */
function sample(keys: Keys, time: number, turns: boolean): number[] {
  let next = 0;
  while (next < keys.length && (keys[next]?.[0] ?? 0) <= time) next++;
  const [start = 0, ...from] = keys[Math.max(0, next - 1)] ?? [];
  const [end = 0, ...to] = keys[next] ?? [];
  if (next === 0 || next === keys.length) return from;
  const part = (time - start) / (end - start);
  const sign = turns && from.reduce((sum, n, i) => sum + n * (to[i] ?? 0), 0) < 0 ? -1 : 1;
  const blend = from.map((n, i) => n + (sign * (to[i] ?? 0) - n) * part);
  return turns ? unit(blend as Quat) : blend;
}

/** A pose that is given from a parent's, as seen from where the parent's is given. */
function within(parent: BonePose, position: Vec3, rotation: Quat): BonePose {
  const [x, y, z, w] = parent.rotation;
  const [px, py, pz] = position;
  const [a, b, c, d] = rotation;
  const tx = 2 * (y * pz - z * py);
  const ty = 2 * (z * px - x * pz);
  const tz = 2 * (x * py - y * px);
  return {
    position: [
      parent.position[0] + (px + w * tx + (y * tz - z * ty)),
      parent.position[1] + (py + w * ty + (z * tx - x * tz)),
      parent.position[2] + (pz + w * tz + (x * ty - y * tx)),
    ],
    rotation: [
      w * a + x * d + y * c - z * b,
      w * b - x * c + y * d + z * a,
      w * c + x * b - y * a + z * d,
      w * d - x * a - y * b - z * c,
    ],
  };
}

export function poseOf(bone: Bone, clip: Clip | undefined, time: number, root: BonePose): BonePose {
  const track = clip?.tracks.get(bone);
  return within(
    bone.parent ? poseOf(bone.parent, clip, time, root) : root,
    track?.position.length ? (sample(track.position, time, false) as Vec3) : bone.position,
    track?.rotation.length ? (sample(track.rotation, time, true) as Quat) : bone.rotation,
  );
}
