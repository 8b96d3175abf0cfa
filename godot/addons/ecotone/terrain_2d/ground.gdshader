// The ground and the water of EcotoneTerrain2D. VERTEX is in cells, and CUSTOM0 holds the normal's x
// and z, the height, and how near a summit it is. To make your own, copy this file and give the
// includes their full paths, from "res://addons/ecotone/".
shader_type canvas_item;

#include "../terrain/shaders/ground.gdshaderinc"
#include "canvas.gdshaderinc"
#include "water.gdshaderinc"

// Towards the light: east, up and south.
uniform vec3 sun_direction = vec3(-0.62, 0.7, -0.36);
// 0 lights all ground alike.
uniform float hill_shading = 1.0;
// How far up the map a summit is drawn, in cells, so that mountains seem to stand. 0 looks straight down.
uniform float mountain_lean = 0.38;

varying vec4 modulation;

vec3 lit(EcotoneLook look, vec3 normal, float strength, float sky) {
	vec3 sun = normalize(sun_direction);
	// 0 on level ground, which keeps its material's own colour.
	float light = (clamp((dot(normal, sun) - sun.y) * 1.15, -0.9, 0.5) * strength + sky) * hill_shading;
	vec3 tint = 1.0 + light * (light < 0.0 ? vec3(0.6, 0.56, 0.42) : vec3(0.62, 0.58, 0.52));
	return look.albedo * mix(tint, vec3(1.0), look.unlit);
}

void vertex() {
	vec3 up = vec3(CUSTOM0.x, sqrt(max(1.0 - dot(CUSTOM0.xy, CUSTOM0.xy), 1e-4)), CUSTOM0.y);
	ECOTONE_GROUND_INPUTS(vec3(VERTEX.x, CUSTOM0.z, VERTEX.y), up, UV, CUSTOM0.w);
	VERTEX.y -= mountain_lean * CUSTOM0.w;
	modulation = COLOR;
}

void fragment() {
	vec2 point = ecotone_position.xz;
	vec2 dx = dFdx(point);
	vec2 dy = dFdy(point);
	float depth = ecotone_water_depth(point, ecotone_position.y);
	float pixel = max(length(dx), length(dy));
	vec3 plain = normalize(ecotone_normal);
	// About how far out the water is, in cells.
	float offshore = depth / clamp(length(plain.xz) / plain.y, 0.05, 1.2);
	vec4 water = vec4(0.0);
	if (depth > 0.0) {
		EcotoneLook look = ecotone_water(point, dx, dy, depth, offshore, TIME);
		water = vec4(look.albedo, look.alpha * min(max(offshore / pixel, depth * 12.0), 1.0));
	}
	vec3 color = water.rgb;
	if (water.a < 1.0) {
		vec3 normal;
		EcotoneLook look = ecotone_ground(normal, TIME);
		// Beaches are shaded gently, and so are crags that are finer than the pixels.
		float peak = smoothstep(0.0, 0.3, ecotone_lie.z);
		float strength = mix(0.3, 1.0, smoothstep(0.0, 0.1, -depth)) * (1.0 - 0.4 * peak * smoothstep(0.04, 0.15, pixel));
		// Summits catch more of the sky's light.
		color = mix(lit(look, normal, strength, 0.3 * peak * ecotone_lie.z + 0.1 * peak), water.rgb, water.a);
	}
	COLOR = vec4(ecotone_canvas_color(color), 1.0) * modulation;
}
