// Reads the materials' textures.
#ifndef ECOTONE_MATERIALS_INCLUDED
#define ECOTONE_MATERIALS_INCLUDED

// sRGB, and in alpha the relief that decides which material shows where two meet.
uniform sampler2DArray ecotone_albedos : filter_linear_mipmap_anisotropic, repeat_enable;
// A normal's x and y, roughness, and how much of the texture is laid over itself enlarged.
uniform sampler2DArray ecotone_normals : filter_linear_mipmap_anisotropic, repeat_enable;
uniform int ecotone_cliff_layer;
// For each layer, from the lowest bit: 3 bits for its kind, 8 for its mean relief, and 7 each for
// its mean red, green and blue. Here they cost no texture read.
uniform ivec4 ecotone_layers[64];

// It has no built-in pattern, and blends evenly or by its own height map.
const int ECOTONE_SOFT = 1;
const int ECOTONE_FIELD = 2;
const int ECOTONE_FROZEN = 4;

// Hides the repeats: the same texture turned and enlarged.
const mat2 ECOTONE_ENLARGE = mat2(vec2(0.1875, 0.125), vec2(-0.125, 0.1875));

struct EcotoneTexel {
	vec3 color;
	// From 0 to 1 in a texture, and around 0 in a blend.
	float relief;
	// Along u and v.
	vec2 slope;
	float roughness;
	// How much of an enlarged copy may be laid over it.
	float enlarged;
};

int ecotone_layer_bits(int index) {
	return ecotone_layers[(index >> 2) & 63][index & 3];
}

// The mean colour and relief, from a layer's bits.
vec4 ecotone_mean_of(int layer_bits) {
	ivec4 bits = ivec4(layer_bits) >> ivec4(11, 18, 25, 3);
	return vec4(bits & ivec4(127, 127, 127, 255)) / vec4(127.0, 127.0, 127.0, 255.0);
}

vec4 ecotone_material_mean(int index) {
	return ecotone_mean_of(ecotone_layer_bits(index));
}

EcotoneTexel ecotone_material(int index, vec2 uv, vec2 dx, vec2 dy) {
	vec4 albedo = textureGrad(ecotone_albedos, vec3(uv, float(index)), dx, dy);
	vec4 normal = textureGrad(ecotone_normals, vec3(uv, float(index)), dx, dy);
	vec2 slope = (normal.rg - 0.502) * vec2(1.6, -1.6);
	return EcotoneTexel(albedo.rgb, albedo.a, slope, normal.b, normal.a);
}

void ecotone_hide_repeats(inout EcotoneTexel texel, int index, float share, vec2 uv, vec2 dx, vec2 dy) {
	vec4 mean = ecotone_material_mean(index);
	vec4 large = textureGrad(ecotone_albedos, vec3(ECOTONE_ENLARGE * uv, float(index)), ECOTONE_ENLARGE * dx, ECOTONE_ENLARGE * dy);
	texel.color *= 1.0 + (large.rgb - mean.rgb) / max(mean.rgb, 0.1) * (0.6 * share * texel.enlarged);
	texel.relief += (large.a - mean.a) * share * texel.enlarged;
}

// The cliffs' material, projected along the axes that it faces most. `at` is in repeats of the
// texture, and `dx` and `dy` are its derivatives.
vec3 ecotone_rock(vec3 at, vec3 dx, vec3 dy, vec3 normal, out vec3 bump) {
	vec3 shares = pow(abs(normal) * vec3(1.0, 0.7, 1.0) + 1e-3, vec3(4.0));
	// The weakest is always left out, which saves its reads.
	shares -= min(shares.x, min(shares.y, shares.z)) - vec3(1e-7, 0.0, 0.0);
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
