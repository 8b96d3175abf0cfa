// The ground, for a shader of your own: see ground.gdshader for how to call it.
#ifndef ECOTONE_GROUND_INCLUDED
#define ECOTONE_GROUND_INCLUDED

#include "materials.gdshaderinc"
#include "rivers.gdshaderinc"

// From plane 1 on, this many hold every material's weight, four to a plane. As many more hold the
// weights that they are fading from.
uniform int ecotone_weight_planes;
uniform float ecotone_changed_at;

// How far noise moves the borders between materials, in cells up to 1.
uniform float border_roughness = 0.45;
// 0 blends materials evenly. More lets the one whose relief is higher show through.
uniform float blend_sharpness = 1.0;
// Broad patches of light and dark, and shade in hollows.
uniform float variation = 1.0;
uniform float bump_strength = 1.0;
// The slope, in degrees, around which ground turns to the cliffs' material.
uniform float rock_slope = 43.0;

varying vec3 ecotone_position;
varying vec3 ecotone_normal;
// How near this is to being a cliff, and how far it stands out of its surroundings.
varying vec2 ecotone_lie;
varying flat float ecotone_progress;

// The weighted mean of the materials of the cells around a point. Weights are merged by material
// and none is cut off, so that no edge shows however many meet.
EcotoneTexel ecotone_blend(vec2 point, vec2 dx, vec2 dy) {
	EcotoneTaps taps = ecotone_taps(ecotone_roughen(point, clamp(border_roughness, 0.0, 1.0)));
	vec2 uv = ecotone_uv(point);
	EcotoneTexel sum = EcotoneTexel(vec3(0.0), 0.0, vec2(0.0), 0.0);
	float total = 1e-30;
	for (int plane = 0; plane < ecotone_weight_planes; plane++) {
		vec4 weights = ecotone_read(taps, 1 + plane);
		if (ecotone_progress < 1.0) {
			weights = mix(ecotone_read(taps, 1 + ecotone_weight_planes + plane), weights, ecotone_progress);
		}
		for (int channel = 0; channel < 4; channel++) {
			if (weights[channel] > 0.002) {
				EcotoneTexel texel = ecotone_material(plane * 4 + channel, uv, dx, dy);
				// Only materials with relief crowd each other out: flat ones keep their plain mean.
				float lead = 13.0 * blend_sharpness * texel.relief * min(weights[channel] * 3.0, 1.0);
				// At any sharpness the sum neither overflows nor vanishes.
				float weight = weights[channel] * exp2(clamp(lead, -60.0, 60.0));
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

// Call from fragment(). `normal` comes back in the space of the vertices.
EcotoneLook ecotone_ground(out vec3 normal, float time) {
	vec2 point = ecotone_position.xz;
	vec3 dx = dFdx(ecotone_position) / texture_cells;
	vec3 dy = dFdy(ecotone_position) / texture_cells;
	vec2 uv = ecotone_uv(point);
	vec4 broad = texture(ecotone_noise, uv / 16.0) - 0.5;
	normal = normalize(ecotone_normal);

	EcotoneTexel top = ecotone_blend(point, dx.xz, dy.xz);
	EcotoneLook look = EcotoneLook(top.color, 0.0, 1.0, top.roughness, 0.15);
	vec3 bump = vec3(top.slope.x, 0.0, top.slope.y);
	// Gentle hills are shaded as if steeper, and plains as if they rolled.
	bump.xz += (normal.xz * normal.y * 0.6 + broad.rg * 0.3) * variation;
	float steepness = degrees(acos(clamp(normal.y, -1.0, 1.0))) - 30.0 * top.relief;
	float rock = smoothstep(-4.0, 4.0, steepness - rock_slope);
	float ragged = texture(ecotone_noise, uv * 0.5).a * 2.0 - 1.0;
	float lip = ecotone_lie.x * (1.0 - 1.2 * min(ragged + top.relief, 0.3));
	// Turf darkens towards a cliff's edge, which keeps a low one crisp.
	look.albedo *= 1.0 - 0.22 * smoothstep(0.3, 0.58, lip);
	rock = max(rock, smoothstep(0.56, 0.62, lip));
	if (rock > 0.0) {
		vec3 crags;
		vec3 at = vec3(uv.x, ecotone_position.y / texture_cells, uv.y);
		vec3 weathered = mix(vec3(1.0), vec3(0.99, 0.95, 0.89), step(0.9, ecotone_lie.x) * variation);
		look.albedo = mix(look.albedo, ecotone_rock(at, dx, dy, normal, crags) * weathered, rock);
		look.roughness = mix(look.roughness, 0.9, rock);
		bump = mix(bump, crags, rock);
	}
	float standing = clamp(ecotone_lie.y * 1.6, -1.0, 1.0);
	look.albedo *= 1.0 + variation * (0.1 * broad.b + standing * (standing < 0.0 ? 0.2 : 0.12));
	normal = ecotone_bumped(normal, bump * bump_strength);

	if (ecotone_has_rivers) {
		ecotone_rivers(look, normal, point, dx.xz, dy.xz, time, ecotone_progress);
	}
	ecotone_overlay(look, point, max(length(dx.xz), length(dy.xz)) * texture_cells, ecotone_normal.y);
	return look;
}

// Goes in vertex().
#define ECOTONE_GROUND_VERTEX \
	ecotone_position = VERTEX; \
	ecotone_normal = NORMAL; \
	ecotone_lie = UV; \
	ecotone_progress = ecotone_fade(ecotone_changed_at)

#endif
