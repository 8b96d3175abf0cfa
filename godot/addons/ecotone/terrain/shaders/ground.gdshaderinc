// The ground, for a shader of your own: see ground.gdshader for how to call it.
#ifndef ECOTONE_GROUND_INCLUDED
#define ECOTONE_GROUND_INCLUDED

#include "rivers.gdshaderinc"

// Every material's weight, four to a plane; then the planes that they are fading from.
uniform sampler2D ecotone_weights : filter_linear, repeat_disable;
uniform float ecotone_changed_at;
// sRGB, and in alpha the relief that decides which material shows where two meet.
uniform sampler2DArray ecotone_albedos : filter_linear_mipmap_anisotropic, repeat_enable;
// A normal's x and y, roughness, and how much of the texture is laid over itself enlarged.
uniform sampler2DArray ecotone_normals : filter_linear_mipmap_anisotropic, repeat_enable;
uniform int ecotone_cliff_layer;

// How far noise moves the borders between materials, in cells up to 1.
uniform float border_roughness = 0.45;
// 0 blends materials evenly. More lets the one whose relief is higher show through.
uniform float blend_sharpness = 1.0;
// Broad patches of light and dark, and shade in hollows.
uniform float variation = 1.0;
uniform float bump_strength = 1.0;
// The slope, in degrees, around which ground turns to the cliffs' material.
uniform float rock_slope = 50.0;

varying vec3 ecotone_position;
varying vec3 ecotone_normal;
// Whether this is a cliff, and how far it stands out of its surroundings.
varying vec2 ecotone_lie;
varying flat float ecotone_progress;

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

// The weighted mean of the materials of the cells around a point. Weights are merged by material
// and none is cut off, so that no edge shows however many meet.
EcotoneTexel ecotone_blend(vec2 point, vec2 dx, vec2 dy) {
	EcotoneTaps taps = ecotone_taps(ecotone_roughen(point, clamp(border_roughness, 0.0, 1.0)));
	vec2 uv = ecotone_uv(point);
	int planes = textureSize(ecotone_weights, 0).y / int(ECOTONE_WINDOW) / 2;
	EcotoneTexel sum = EcotoneTexel(vec3(0.0), 0.0, vec2(0.0), 0.0);
	float total = 1e-12;
	for (int plane = 0; plane < planes; plane++) {
		vec4 weights = ecotone_read(ecotone_weights, taps, plane);
		if (ecotone_progress < 1.0) {
			weights = mix(ecotone_read(ecotone_weights, taps, planes + plane), weights, ecotone_progress);
		}
		for (int channel = 0; channel < 4; channel++) {
			if (weights[channel] > 0.002) {
				EcotoneTexel texel = ecotone_material(plane * 4 + channel, uv, dx, dy);
				// Only materials with relief crowd each other out: flat ones keep their plain mean.
				float weight = weights[channel] * exp2(9.0 * blend_sharpness * texel.relief * min(weights[channel] * 3.0, 1.0));
				sum.color += texel.color * weight;
				sum.relief += texel.relief * weight;
				sum.slope += texel.slope * weight;
				sum.roughness += texel.roughness * weight;
				total += weight;
			}
		}
	}
	return EcotoneTexel(sum.color / total, sum.relief / total, sum.slope / total, sum.roughness / total);
}

// The cliffs' material, projected from the two sides. `dx` and `dy` are derivatives of position.
void ecotone_rock(inout EcotoneLook look, inout vec3 bump, float cover, vec3 normal, vec3 dx, vec3 dy) {
	vec2 uv = ecotone_uv(ecotone_position.xz);
	float down = -ecotone_position.y / texture_cells;
	vec2 facing = pow(abs(normal.xz) + 1e-3, vec2(4.0));
	float side = smoothstep(0.15, 0.85, facing.x / (facing.x + facing.y));
	vec2 flip = vec2(1.0, -1.0);
	vec3 color = vec3(0.0);
	vec3 slope = vec3(0.0);
	if (side > 0.0) {
		EcotoneTexel east = ecotone_material(ecotone_cliff_layer, vec2(uv.y, down), dx.zy * flip, dy.zy * flip);
		color += east.color * side;
		slope += vec3(0.0, -east.slope.y, east.slope.x) * side;
	}
	if (side < 1.0) {
		EcotoneTexel south = ecotone_material(ecotone_cliff_layer, vec2(uv.x, down), dx.xy * flip, dy.xy * flip);
		color += south.color * (1.0 - side);
		slope += vec3(south.slope.x, -south.slope.y, 0.0) * (1.0 - side);
	}
	look.albedo = mix(look.albedo, color, cover);
	look.roughness = mix(look.roughness, 0.9, cover);
	bump = mix(bump, slope, cover);
}

// Call from fragment(). `normal` comes back in the space of the vertices.
EcotoneLook ecotone_ground(out vec3 normal, float time) {
	vec2 point = ecotone_position.xz;
	vec3 dx = dFdx(ecotone_position) / texture_cells;
	vec3 dy = dFdy(ecotone_position) / texture_cells;
	float broad = texture(ecotone_noise, ecotone_uv(point) / 32.0).b - 0.5;
	normal = normalize(ecotone_normal);

	EcotoneTexel top = ecotone_blend(point, dx.xz, dy.xz);
	EcotoneLook look = EcotoneLook(top.color, vec3(0.0), 1.0, top.roughness, 0.15);
	vec3 bump = vec3(top.slope.x, 0.0, top.slope.y);
	float steepness = degrees(acos(min(normal.y, 1.0))) - 22.0 * top.relief;
	float rock = max(ecotone_lie.x, smoothstep(rock_slope - 5.0, rock_slope + 5.0, steepness));
	if (rock > 0.0) {
		ecotone_rock(look, bump, rock, normal, dx, dy);
	}
	float standing = clamp(ecotone_lie.y * 1.6, -1.0, 1.0);
	look.albedo *= 1.0 + variation * (0.14 * broad + standing * (standing < 0.0 ? 0.24 : 0.12));
	normal = normalize(normal + (bump - normal * dot(bump, normal)) * bump_strength);

	if (ecotone_has_rivers) {
		ecotone_river(look, normal, point, dx.xz, dy.xz, time);
	}
	ecotone_overlay(look, point, max(length(dx.xz), length(dy.xz)) * texture_cells);
	return look;
}

// Goes in vertex().
#define ECOTONE_GROUND_VERTEX \
	ecotone_position = VERTEX; \
	ecotone_normal = NORMAL; \
	ecotone_lie = UV; \
	ecotone_progress = ecotone_fade(ecotone_changed_at)

#endif
