// The shadows of cliffs, which fade under water and under fog. UV.x is the height of a cliff's top.
shader_type canvas_item;

#include "water.gdshaderinc"

varying vec2 point;
varying vec4 ink;

void vertex() {
	point = VERTEX;
	ink = COLOR;
}

void fragment() {
	// An overlay hides the shadow as much as it needs no light.
	EcotoneLook look = EcotoneLook(vec3(0.0), 0.0, 1.0, 0.0, 0.0);
	ecotone_overlay(look, point, length(dFdx(point)), 1.0);
	float depth = ecotone_water_depth(point, UV.x);
	COLOR = vec4(ink.rgb, ink.a * (1.0 - look.unlit) * exp(-8.0 * max(depth, 0.0)));
}
