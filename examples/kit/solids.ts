import type { World } from "sametick";
import * as THREE from "three";

/** Each face's corners, counterclockwise from outside. Bits 1, 2 and 4 of a corner are its max on x, y and z. */
const FACES = [
  [4, 5, 7, 6],
  [0, 2, 3, 1],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
] as const;

/**
 * One mesh of a world's boxes and ramps, so that players see what they collide with. It is ruled in squares of `tile`
 * units, and leaves out a solid that has no colour.
 */
export function solidsOf(
  world: World,
  tile: number,
  colourOf: (bounds: THREE.Box3, ramp: boolean) => string | undefined,
): THREE.Mesh {
  const positions: number[] = [];
  const colours: number[] = [];
  const uvs: number[] = [];
  for (const row of [...world.boxes, ...world.ramps]) {
    const bounds = new THREE.Box3().setFromArray(row.slice(0, 6));
    const colour = colourOf(bounds, row.length > 6);
    if (!colour) continue;
    for (const [face, [a, b, c, d]] of FACES.entries()) {
      for (const corner of [a, b, c, a, c, d]) {
        const { x, y, z } = cornerOf(row, bounds, corner);
        positions.push(x, y, z);
        colours.push(...new THREE.Color(colour).toArray());
        uvs.push((face < 4 ? x : y) / tile / 2, (face < 2 ? y : z) / tile / 2);
      }
    }
  }
  const geometry = new THREE.BufferGeometry()
    .setAttribute("position", new THREE.Float32BufferAttribute(positions, 3))
    .setAttribute("color", new THREE.Float32BufferAttribute(colours, 3))
    .setAttribute("uv", new THREE.Float32BufferAttribute(uvs, 2));
  geometry.computeVertexNormals();
  return new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ vertexColors: true, map: chequer() }));
}

function cornerOf(row: readonly number[], { min, max }: THREE.Box3, corner: number): THREE.Vector3Like {
  const [axis = 0, lo = max.z, hi = max.z] = row.slice(6);
  const top = corner & (1 << axis) ? hi : lo;
  return { x: corner & 1 ? max.x : min.x, y: corner & 2 ? max.y : min.y, z: corner & 4 ? top : min.z };
}

function chequer(): THREE.Texture {
  const shades = [255, 226, 226, 255].flatMap((shade) => [shade, shade, shade, 255]);
  const texture = new THREE.DataTexture(new Uint8Array(shades), 2, 2);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.needsUpdate = true;
  return texture;
}
