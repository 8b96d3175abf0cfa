// The grid, highlights, borders, the heat map and the fog of war, over ground and water alike.
#ifndef ECOTONE_OVERLAYS_INCLUDED
#define ECOTONE_OVERLAYS_INCLUDED

#include "cells.gdshaderinc"

// For each cell: fog (0 visible, half explored, 1 unseen), highlight, owner + 1, and heat.
uniform sampler2D ecotone_marks : filter_linear, repeat_disable;
uniform sampler2D ecotone_heat_colors : filter_linear, repeat_disable;
uniform sampler2D ecotone_owner_colors : filter_nearest, repeat_disable;
uniform bool ecotone_has_heat;
uniform bool ecotone_has_outlines;
uniform bool ecotone_has_fog;
uniform vec4 ecotone_grid_color;
uniform vec4 ecotone_highlight_color;
uniform vec3 ecotone_fog_color;
// In cells.
uniform float grid_width = 0.025;
uniform float border_width = 0.1;
// How much clouds mottle what has never been seen.
uniform float fog_clouds = 0.8;

// A surface before lighting. `albedo` is sRGB, and `unlit` is the share of it that needs no light.
struct EcotoneLook {
	vec3 albedo;
	float unlit;
	float alpha;
	float roughness;
	float specular;
};

vec3 ecotone_albedo(EcotoneLook look) {
	return ecotone_output(look.albedo * sqrt(1.0 - look.unlit) * ecotone_dimming);
}

vec3 ecotone_emission(EcotoneLook look) {
	return ecotone_output(look.albedo * sqrt(look.unlit));
}

void ecotone_paint(inout EcotoneLook look, vec3 color, float cover, float unlit) {
	look.albedo = mix(look.albedo, color, cover);
	look.unlit = clamp(mix(look.unlit, unlit, cover), 0.0, 1.0);
	look.alpha = mix(look.alpha, 1.0, cover);
	look.specular *= 1.0 - cover;
}

vec4 ecotone_marks_of(vec2 cell) {
	return texelFetch(ecotone_marks, ivec2(cell) + ECOTONE_MARGIN, 0);
}

// How much of a pixel lies within `width` of an edge that is `away`.
float ecotone_line(float away, float width, float pixel) {
	return 1.0 - smoothstep(width - pixel * 0.5, width + pixel * 0.5, away);
}

void ecotone_outlines(inout EcotoneLook look, vec2 point, float pixel, float level) {
	vec4 cell = ecotone_cell(point);
	vec4 own = ecotone_marks_of(cell.xy);
	// To the nearest edge: of any cell, of the highlight, and of the territory.
	vec3 edge = vec3(1e3);
	int sides = ecotone_grid == 2 ? 4 : 6;
	for (int side = 0; side < sides; side++) {
		float angle = TAU * float(side) / float(sides);
		vec2 outward = ecotone_swap(vec2(cos(angle), sin(angle)));
		vec4 other = ecotone_marks_of(ecotone_cell(point - cell.zw + outward).xy);
		float away = 0.5 - dot(cell.zw, outward);
		edge = min(edge, vec3(away, other.g != own.g ? away : 1e3, other.b != own.b ? away : 1e3));
	}
	// From afar the grid fades away, while outlines keep a width that shows.
	float drawn = max(grid_width * 0.5, pixel * 0.6);
	float grid = ecotone_line(edge.x, drawn, pixel) * sqrt(grid_width * 0.5 / drawn) * smoothstep(0.3, 0.08, pixel);
	ecotone_paint(look, ecotone_grid_color.rgb, ecotone_grid_color.a * grid, 0.0);
	if (own.b > 0.0) {
		int owner = int(round(own.b * 255.0)) - 1;
		int colors = textureSize(ecotone_owner_colors, 0).x;
		vec4 color = texelFetch(ecotone_owner_colors, ivec2(owner % colors, 0), 0);
		float line = ecotone_line(edge.z, max(border_width * level, pixel * 1.8), pixel);
		float haze = max(1.0 - 2.0 * edge.z, 0.0);
		ecotone_paint(look, color.rgb, color.a * max(line, 0.45 * haze * haze), 0.55);
	}
	if (own.g > 0.5) {
		float line = ecotone_line(edge.y, max(border_width * level * 0.6, pixel * 1.4), pixel);
		ecotone_paint(look, ecotone_highlight_color.rgb, max(ecotone_highlight_color.a, line), 0.6);
	}
}

// `pixel` is the size of a pixel, in cells. `level` is the y of the surface's normal.
void ecotone_overlay(inout EcotoneLook look, vec2 point, float pixel, float level) {
	if (ecotone_has_heat) {
		float heat = ecotone_read(ecotone_marks, ecotone_taps(point), 0).a;
		vec4 color = textureLod(ecotone_heat_colors, vec2(heat, 0.5), 0.0);
		ecotone_paint(look, color.rgb, color.a, 0.35);
	}
	if (ecotone_has_outlines) {
		ecotone_outlines(look, point, pixel, level);
	}
	if (ecotone_has_fog) {
		float fog = ecotone_read(ecotone_marks, ecotone_taps(ecotone_roughen(point, 0.25)), 0).r;
		float explored = smoothstep(0.08, 0.45, fog);
		float grey = dot(look.albedo, vec3(0.3, 0.55, 0.15));
		look.albedo = mix(look.albedo, mix(look.albedo, vec3(grey), 0.4) * 0.6, explored);
		look.specular *= 1.0 - 0.7 * explored;
		vec3 unseen = ecotone_fog_color * (1.0 + fog_clouds * (textureLod(ecotone_noise, ecotone_uv(point) / 16.0, 1.0).a - 0.5));
		ecotone_paint(look, unseen, smoothstep(0.52, 0.9, fog), 1.0);
	}
}

#endif
