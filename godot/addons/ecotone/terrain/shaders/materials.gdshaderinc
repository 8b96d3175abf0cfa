// Reads the materials' textures.
#ifndef ECOTONE_MATERIALS_INCLUDED
#define ECOTONE_MATERIALS_INCLUDED

// sRGB, and in alpha the relief that decides which material shows where two meet.
uniform sampler2DArray ecotone_albedos : filter_linear_mipmap_anisotropic, repeat_enable;
// A normal's x and y, roughness, and how much of the texture is laid over itself enlarged.
uniform sampler2DArray ecotone_normals : filter_linear_mipmap_anisotropic, repeat_enable;
uniform int ecotone_cliff_layer;

// Hides the repeats: the same texture turned and enlarged.
const mat2 ECOTONE_ENLARGE = mat2(vec2(0.1875, 0.125), vec2(-0.125, 0.1875));

struct EcotoneTexel {
	vec3 color;
	// Around 0.
	float relief;
	// Along u and v.
	vec2 slope;
	float roughness;
};

EcotoneTexel ecotone_material(int index, vec2 uv, vec2 dx, vec2 dy) {
	float layer = float(index);
	vec3 large_uv = vec3(ECOTONE_ENLARGE * uv, layer);
	vec2 large_dx = ECOTONE_ENLARGE * dx;
	vec2 large_dy = ECOTONE_ENLARGE * dy;
	vec4 mean = textureLod(ecotone_albedos, vec3(0.5, 0.5, layer), 16.0);
	vec4 albedo = textureGrad(ecotone_albedos, vec3(uv, layer), dx, dy);
	vec4 normal = textureGrad(ecotone_normals, vec3(uv, layer), dx, dy);
	vec4 large = textureGrad(ecotone_albedos, large_uv, large_dx, large_dy);
	vec2 large_normal = textureGrad(ecotone_normals, large_uv, large_dx, large_dy).rg;

	vec2 flip = vec2(2.0, -2.0);
	vec2 large_slope = ((large_normal - 0.502) * flip) * ECOTONE_ENLARGE * 4.0;
	return EcotoneTexel(
		albedo.rgb * mix(vec3(1.0), large.rgb / max(mean.rgb, 0.02), 0.6 * normal.a),
		albedo.a - mean.a + (large.a - mean.a) * normal.a,
		(normal.rg - 0.502) * flip * 0.8 + large_slope * normal.a,
		normal.b);
}

// The cliffs' material, projected along all three axes. `at` is in repeats of the texture, and `dx`
// and `dy` are its derivatives.
vec3 ecotone_rock(vec3 at, vec3 dx, vec3 dy, vec3 normal, out vec3 bump) {
	vec3 shares = pow(abs(normal) * vec3(1.0, 0.7, 1.0) + 1e-3, vec3(4.0));
	shares = max(shares / (shares.x + shares.y + shares.z) - 0.15, 0.0);
	shares /= shares.x + shares.y + shares.z;
	vec3 color = vec3(0.0);
	bump = vec3(0.0);
	for (int axis = 0; axis < 3; axis++) {
		if (shares[axis] > 0.0) {
			vec3 u = axis == 0 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0);
			vec3 v = axis == 1 ? vec3(0.0, 0.0, 1.0) : vec3(0.0, -1.0, 0.0);
			mat3 plane = mat3(u, v, vec3(0.0));
			EcotoneTexel texel = ecotone_material(ecotone_cliff_layer, (at * plane).xy, (dx * plane).xy, (dy * plane).xy);
			color += texel.color * shares[axis];
			bump += plane * vec3(texel.slope, 0.0) * shares[axis];
		}
	}
	return color;
}

vec3 ecotone_bumped(vec3 normal, vec3 bump) {
	return normalize(normal + bump - normal * dot(bump, normal));
}

#endif
