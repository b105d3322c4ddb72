import { ShaderChunk } from "three";

/** The instanced attributes that say where in the bone texture a member's matrices start, and its colour. */
export const FIRST_BONE = "marrowFirstBone";
export const TINT = "marrowTint";

const INSTANCED_SKINNING = /* glsl */ `
#if defined( USE_SKINNING ) && defined( USE_INSTANCING )
	attribute float ${FIRST_BONE};
	mat4 getMemberBoneMatrix( const in float i ) { return getBoneMatrix( ${FIRST_BONE} + i ); }
	#define getBoneMatrix getMemberBoneMatrix
#endif
`;

/**
 * Teaches three.js's shaders to skin instances. Extending the shared chunk reaches every stock
 * material, shadow pass and override material, and changes nothing for a mesh that is not both
 * skinned and instanced.
 */
export function enableInstancedSkinning(): void {
  if (ShaderChunk.skinning_pars_vertex.includes(FIRST_BONE)) return;
  ShaderChunk.skinning_pars_vertex += INSTANCED_SKINNING;
}
