// The grid, highlights, borders, the heat map and the fog of war, over ground and water alike.
#ifndef ECOTONE_OVERLAYS_INCLUDED
#define ECOTONE_OVERLAYS_INCLUDED

#include "cells.gdshaderinc"

// The chunk's first plane has for each cell: fog (0 visible, half explored, 1 unseen), flags,
// owner, and heat.
const int ECOTONE_HIGHLIGHTED = 1;
const int ECOTONE_OWNED = 2;
// A cell that touches it has another owner.
const int ECOTONE_AT_BORDER = 4;

uniform bool ecotone_has_heat;
uniform bool ecotone_has_outlines;
uniform bool ecotone_has_fog;
uniform vec4 ecotone_grid_color;
uniform vec4 ecotone_highlight_color;
uniform vec3 ecotone_fog_color;
// The least and the greatest x and z of the map. A border that wraps is very far away.
uniform vec4 ecotone_bounds = vec4(-1e9, -1e9, 1e9, 1e9);
// In cells.
uniform float grid_width = 0.025;
uniform float border_width = 0.1;
// The frame along the open borders of the map.
uniform float frame_width = 0.14;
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
	return ecotone_output(look.albedo * sqrt(max(1.0 - look.unlit, 0.0)) * ecotone_dimming);
}

vec3 ecotone_emission(EcotoneLook look) {
	return ecotone_output(look.albedo * sqrt(max(look.unlit, 0.0)));
}

void ecotone_paint(inout EcotoneLook look, vec3 color, float cover, float unlit) {
	look.albedo = mix(look.albedo, color, cover);
	look.unlit = clamp(mix(look.unlit, unlit, cover), 0.0, 1.0);
	look.alpha = mix(look.alpha, 1.0, cover);
	look.specular *= 1.0 - cover;
}

// 1 for a highlighted cell, else 0; and its owner, or -1.
ivec2 ecotone_marks_of(vec2 cell) {
	ivec2 bytes = ecotone_cell_bytes(ECOTONE_MARKS, cell).gb;
	return ivec2(bytes.x & ECOTONE_HIGHLIGHTED, (bytes.x & ECOTONE_OWNED) != 0 ? bytes.y : -1);
}

// How much of a pixel lies within `width` of an edge that is `away`.
float ecotone_line(float away, float width, float pixel) {
	return 1.0 - smoothstep(-0.5, 0.5, (away - width) / max(pixel, 1e-6));
}

// A band along the inside of a territory's border: its colour, with a pale line within.
void ecotone_border(inout EcotoneLook look, int owner, float away, float pixel, float level) {
	vec4 color = ecotone_look_up(ECOTONE_OWNER_ROW, owner);
	// On a cliff's face a band would run from top to bottom.
	color.a *= smoothstep(0.3, 0.5, level);
	float width = max(border_width * level, pixel * 1.8);
	float haze = max(1.0 - 2.2 * away, 0.0);
	float inside = ecotone_line(-away, 0.0, pixel);
	ecotone_paint(look, color.rgb, color.a * inside * 0.35 * haze * haze, 0.55);
	float pale = 1.0 - ecotone_line(away, max(width * 0.7, pixel * 1.8), pixel);
	ecotone_paint(look, mix(color.rgb, vec3(1.0), 0.65 * pale), color.a * inside * ecotone_line(away, width, pixel), 0.55);
}

void ecotone_grid_lines(inout EcotoneLook look, vec2 offset, float pixel) {
	vec2 out_by = abs(ecotone_swap(offset));
	float away = 0.5 - max(out_by.x, ecotone_grid == 2 ? out_by.y : dot(out_by, vec2(0.5, ECOTONE_ROW)));
	// From afar the grid fades away, while outlines keep a width that shows.
	float drawn = max(grid_width * 0.5, pixel * 0.6);
	float thinned = sqrt(max(grid_width * 0.5 / max(drawn, 1e-6), 0.0));
	float grid = ecotone_line(away, drawn, pixel) * thinned * (1.0 - smoothstep(0.08, 0.3, pixel));
	ecotone_paint(look, ecotone_grid_color.rgb, ecotone_grid_color.a * grid, 0.0);
}

void ecotone_outlines(inout EcotoneLook look, vec2 point, float pixel, float level) {
	vec4 cell = ecotone_cell(point);
	ecotone_grid_lines(look, cell.zw, pixel);
	int flags = ecotone_cell_bytes(ECOTONE_MARKS, cell.xy).g;
	if ((flags & (ECOTONE_AT_BORDER | ECOTONE_HIGHLIGHTED)) == 0) {
		return;
	}
	ivec2 own = ecotone_marks_of(cell.xy);
	float to_unlit = 1e3;
	// Each cell pulls the point towards its owner, by a weight that falls off with the square of the
	// distance. Where the sums are equal lies the border, with its corners rounded. These are the
	// pulls of this cell's owner, of the nearest other owner, and of all the rest.
	float rounding = ecotone_style == ECOTONE_PRISM ? 60.0 : 9.0;
	vec3 pulls = vec3(1.0, 0.0, 0.0);
	int rival = -1;
	float nearest = 1e3;
	int sides = ecotone_grid == 2 ? 8 : 6;
	for (int side = 0; side < sides; side++) {
		float angle = TAU * float(side) / float(sides);
		vec2 way = ecotone_swap(vec2(cos(angle), sin(angle)));
		way = ecotone_grid == 2 ? round(way) : way;
		ivec2 other = ecotone_marks_of(ecotone_cell(point - cell.zw + way).xy);
		float away = 0.5 * dot(way, way) - dot(cell.zw, way);
		if (dot(way, way) < 1.5 && other.x != own.x) {
			to_unlit = min(to_unlit, away);
		}
		float pull = exp(-rounding * away);
		if (other.y != own.y && other.y != rival && away < nearest) {
			pulls = vec3(pulls.x, 0.0, pulls.y + pulls.z);
			rival = other.y;
		}
		nearest = other.y != own.y ? min(nearest, away) : nearest;
		pulls += other.y == own.y ? vec3(pull, 0.0, 0.0) : (other.y == rival ? vec3(0.0, pull, 0.0) : vec3(0.0, 0.0, pull));
	}
	if (nearest < 1e3) {
		pulls += 1e-30;
		if (own.y >= 0) {
			ecotone_border(look, own.y, log(max(pulls.x / (pulls.y + pulls.z), 1e-30)) / rounding, pixel, level);
		}
		if (rival >= 0 && pulls.y > 0.3 * pulls.x) {
			ecotone_border(look, rival, log(max(pulls.y / (pulls.x + pulls.z), 1e-30)) / rounding, pixel, level);
		}
	}
	if (own.x == 1) {
		float line = ecotone_line(to_unlit, max(border_width * level * 0.6, pixel * 1.4), pixel);
		ecotone_paint(look, ecotone_highlight_color.rgb, max(ecotone_highlight_color.a, line), 0.6);
	}
}

// `pixel` is the size of a pixel, in cells. `level` is the y of the surface's normal.
void ecotone_overlay(inout EcotoneLook look, vec2 point, float pixel, float level) {
	if (ecotone_has_heat) {
		float heat = ecotone_read(ecotone_taps(point), ECOTONE_MARKS).a;
		vec4 color = ecotone_look_up(ECOTONE_HEAT_ROW, int(round(heat * 255.0)));
		ecotone_paint(look, color.rgb, color.a, 0.35);
	}
	if (ecotone_has_outlines) {
		ecotone_outlines(look, point, pixel, level);
	}
	vec4 inside = vec4(point - ecotone_bounds.xy, ecotone_bounds.zw - point);
	float to_rim = min(min(inside.x, inside.y), min(inside.z, inside.w));
	float frame = max(frame_width, min(pixel * 3.0, frame_width * 4.0));
	if (to_rim < frame + pixel && frame_width > 0.0 && level > 1e-4) {
		vec3 color = mix(vec3(0.78, 0.68, 0.48), vec3(0.2, 0.17, 0.15), ecotone_line(to_rim, frame * 0.72, pixel));
		ecotone_paint(look, color, ecotone_line(to_rim, frame, pixel), 0.3);
	}
	if (ecotone_has_fog) {
		float fog = ecotone_read(ecotone_taps(ecotone_roughen(point, 0.25)), ECOTONE_MARKS).r;
		float explored = smoothstep(0.08, 0.45, fog);
		float grey = dot(look.albedo, vec3(0.3, 0.55, 0.15));
		look.albedo = mix(look.albedo, mix(look.albedo, vec3(grey), 0.4) * 0.6, explored);
		look.specular *= 1.0 - 0.7 * explored;
		vec3 unseen = ecotone_fog_color * (1.0 + fog_clouds * (textureLod(ecotone_noise, ecotone_uv(point) / 16.0, 1.0).a - 0.5));
		ecotone_paint(look, unseen, smoothstep(0.52, 0.9, fog), 1.0);
	}
}

#endif
