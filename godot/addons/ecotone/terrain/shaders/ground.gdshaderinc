// The ground, for a shader of your own: see ground.gdshader for how to call it.
#ifndef ECOTONE_GROUND_INCLUDED
#define ECOTONE_GROUND_INCLUDED

#include "blending.gdshaderinc"
#include "rivers.gdshaderinc"
#include "roads.gdshaderinc"

// Long ago at first, since a fade blends everything twice.
uniform float ecotone_changed_at = -16384.0;

// How far noise moves the borders between materials, in cells up to 1.
uniform float border_roughness = 0.45;
// Broad patches of light and dark, and shade in hollows.
uniform float variation = 1.0;
uniform float bump_strength = 1.0;
// The slope, in degrees, around which ground turns to the cliffs' material.
uniform float rock_slope = 43.0;

varying vec3 ecotone_position;
varying vec3 ecotone_normal;
// How much bare rock shows, how far this stands out of its surroundings, and how near a summit it is.
varying vec3 ecotone_lie;
varying vec3 ecotone_broad;
varying flat float ecotone_progress;

// The materials, cross-faded after a change.
EcotoneTexel ecotone_top(EcotonePlace place, vec2 uv, vec2 dx, vec2 dy, out vec2 frozen) {
	EcotoneTexel top = EcotoneTexel(vec3(0.0), 0.0, vec2(0.0), 0.0, 0.0);
	frozen = vec2(0.0);
	for (int age = 0; age < (ecotone_progress < 1.0 ? 2 : 1); age++) {
		float share = age == 0 ? ecotone_progress : 1.0 - ecotone_progress;
		vec2 cold;
		EcotoneTexel texel = ecotone_blend(ECOTONE_MATERIALS + age, place, uv, dx, dy, cold);
		top.color += texel.color * share;
		top.relief += texel.relief * share;
		top.slope += texel.slope * share;
		top.roughness += texel.roughness * share;
		frozen += cold * share;
	}
	return top;
}

// The cut through the land at an open border: layers of soil over dark stone, like a model's base.
vec3 ecotone_rim(float height, vec4 noise) {
	float layer = height * 5.0 + noise.b * 2.5;
	float band = fract(sin(floor(layer) * 12.9898) * 43.7585);
	vec3 soil = mix(vec3(0.42, 0.33, 0.25), vec3(0.58, 0.5, 0.4), band);
	return mix(vec3(0.2, 0.19, 0.2), soil, smoothstep(-2.2, -0.3, height)) * (1.0 + 0.5 * noise.a);
}

// Call from fragment(). `normal` comes back in the space of the vertices.
EcotoneLook ecotone_ground(out vec3 normal, float time) {
	vec2 point = ecotone_position.xz;
	vec3 dx = dFdx(ecotone_position) / texture_cells;
	vec3 dy = dFdy(ecotone_position) / texture_cells;
	float pixel = max(length(dx.xz), length(dy.xz)) * texture_cells;
	vec2 uv = ecotone_uv(point);
	vec4 coarse = textureLod(ecotone_noise, uv * 0.125, 0.0) - 0.5;
	vec4 fine = texture(ecotone_noise, mat2(vec2(1.75, -0.75), vec2(0.75, 1.75)) * uv) - 0.5;
	vec3 plain = normalize(ecotone_normal);
	bool natural = ecotone_style == ECOTONE_NATURAL;
	float peak = ecotone_lie.z;

	vec2 push = clamp(coarse.ba * 2.5, -1.0, 1.0) * clamp(border_roughness, 0.0, 1.0);
	// A prism's wall belongs to the cell on top of it.
	push = ecotone_style == ECOTONE_PRISM ? plain.xz * -0.05 * step(plain.y, 0.9999) : push * (natural ? 1.0 : 0.2);
	// This curve spreads the noise's values evenly.
	float choice = smoothstep(-0.32, 0.32, 0.5 * fine.b + 0.75 * fine.g + 0.6 * coarse.a);
	// From afar the grain is finer than a pixel, which then shows the plain mean.
	float softness = smoothstep(0.002, 0.016, pixel / texture_cells);
	// A board is calm, except on its mountains.
	float craggy = natural ? 0.0 : smoothstep(0.04, 0.25, peak);
	softness = natural ? softness : mix(1.0, softness, craggy);
	vec2 frozen;
	EcotonePlace place = ecotone_place(point + push, plain.y, peak + 0.5 * peak * fine.a, choice, softness);
	EcotoneTexel top = ecotone_top(place, uv, dx.xz, dy.xz, frozen);
	EcotoneLook look = EcotoneLook(top.color, 0.0, 1.0, top.roughness, 0.15);

	// Gentle hills are shaded as if steeper and furrowed, and plains as if they rolled.
	vec2 shading = plain.xz * plain.y * 0.7 * (1.0 - smoothstep(0.0, 0.3, peak));
	if (natural) {
		shading += ecotone_broad.rg * 0.3 + coarse.rg * min(length(plain.xz) * 2.2, 0.6);
	}
	vec2 tilt = top.slope * (natural ? 1.0 : 0.6) + shading * variation;
	vec3 bump = vec3(tilt.x, 0.0, tilt.y);

	float steepness = degrees(acos(clamp(plain.y, -1.0, 1.0))) - 20.0 * top.relief + 14.0 * fine.a;
	float lip = ecotone_lie.x * (1.0 - 1.2 * min(fine.a + coarse.b + top.relief, 0.25));
	// Turf darkens towards a cliff's edge, which keeps it crisp, also from behind.
	look.albedo *= 1.0 - 0.25 * smoothstep(0.08, 0.36, lip) * (1.0 - frozen.y * step(0.01, peak));
	float rock = max(natural ? smoothstep(-1.5, 1.5, steepness - rock_slope) : 0.0, smoothstep(0.36, 0.43, lip));
	rock *= 1.0 - frozen.y * smoothstep(0.38, 0.52, plain.y + 0.5 * fine.a);
	craggy *= 1.0 - 0.7 * frozen.y;
	if (rock + craggy > 0.0) {
		vec3 crags;
		vec3 at = vec3(uv.x, ecotone_position.y / texture_cells, uv.y);
		// A board's mountains are small, so their rock is finer. They keep their own colour.
		float scale = natural || rock > 0.0 ? 1.0 : 2.0;
		vec3 stone = ecotone_rock(at * scale, dx * scale, dy * scale, plain, crags);
		look.albedo *= mix(1.0, stone.g / max(ecotone_material_mean(ecotone_cliff_layer).g, 0.1), craggy);
		vec3 weathered = mix(vec3(1.0), vec3(0.99, 0.95, 0.89), step(0.9, ecotone_lie.x) * variation);
		look.albedo = mix(look.albedo, stone * weathered * (1.0 + 0.35 * coarse.b), rock);
		look.roughness = mix(look.roughness, 0.9, rock);
		bump = mix(bump, crags, max(rock, craggy));
	}
	float standing = clamp(ecotone_lie.y * 1.6, -1.0, 1.0);
	look.albedo *= 1.0 + variation * (0.1 * ecotone_broad.b + standing * (standing < 0.0 ? 0.2 : 0.12) * (1.0 - min(peak * 4.0, 1.0)));
	// Snow would burn out in the sun, and hide the shape of the land.
	look.albedo *= 1.0 - variation * frozen.y * (1.0 - min(peak * 3.0, 1.0)) * vec3(0.12, 0.1, 0.07);
	// Gullies are darker than crests, also in the shade.
	look.albedo *= 1.0 + variation * min(peak * 6.0, 1.0) * (0.42 * peak - 0.17) * (1.0 - 0.7 * frozen.y);
	if (ecotone_style == ECOTONE_PRISM && plain.y < 0.9999) {
		// Seen from above, the texture would run down a wall in streaks.
		look.albedo = ecotone_wall_color(place.point) * 0.82;
		bump = vec3(0.0);
	}
	normal = ecotone_bumped(plain, bump * bump_strength);

	if (plain.y < 1e-4) {
		look.albedo = ecotone_rim(ecotone_position.y, coarse);
	} else {
		float water = 0.0;
		if (ecotone_has_rivers) {
			water = ecotone_rivers(look, normal, EcotoneBed(point, dx.xz, dy.xz, plain, fine.b, frozen.x), time, ecotone_progress);
		}
		if (ecotone_has_edges) {
			ecotone_roads(look, normal, plain, point, fine.a, water, frozen.x, pixel);
		}
	}
	ecotone_overlay(look, point, pixel, plain.y);
	return look;
}

// Goes in vertex(), for a mesh that does not hold these in the usual places.
#define ECOTONE_GROUND_INPUTS(position, normal, uv, peak) \
	ecotone_position = position; \
	ecotone_normal = normal; \
	ecotone_lie = vec3(uv, peak); \
	ecotone_broad = textureLod(ecotone_noise, ecotone_uv(ecotone_position.xz) / 16.0, 2.0).rgb - 0.5; \
	ecotone_progress = ecotone_fade(ecotone_changed_at)

// Goes in vertex().
#define ECOTONE_GROUND_VERTEX ECOTONE_GROUND_INPUTS(VERTEX, NORMAL, UV, UV2.x)

#endif
