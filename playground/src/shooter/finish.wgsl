// All that is drawn in 3D. One sun and a sky light it, which software rendering can keep up with.

#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::{lights, view}, shadows::fetch_directional_shadow}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> finish: Finish;

struct Finish {
    colour: vec4<f32>,
    pattern: u32,
}

const HORIZON = vec3(0.74, 0.85, 0.96);
const ZENITH = vec3(0.0, 0.17, 0.72);
const SUNLIGHT = vec3(0.72, 0.62, 0.42);
const FROM_ABOVE = vec3(0.4, 0.5, 0.7);
const FROM_BELOW = vec3(0.46, 0.43, 0.46);

// How much of a pixel is on lines of this spacing and width. Far away that tends to their mean, so nothing shimmers.
fn lines(across: f32, spacing: f32, width: f32) -> f32 {
    let share = width / spacing;
    let blur = fwidth(across) / spacing + 1e-4;
    let ends = across / spacing + share / 2.0 + vec2(-0.5, 0.5) * blur;
    let covered = floor(ends) * share + min(fract(ends), vec2(share));
    return (covered.y - covered.x) / blur;
}

fn squares(at: vec2<f32>, spacing: f32, width: f32) -> f32 {
    return max(lines(at.x, spacing, width), lines(at.y, spacing, width));
}

// The cases are those of `Pattern`. The place is in metres.
fn brightness(at: vec2<f32>) -> f32 {
    switch finish.pattern {
        case 1u, 8u: {
            let tiles = vec2(lines(at.x - 2.0, 8.0, 4.0), lines(at.y - 2.0, 8.0, 4.0));
            return 1.0 - 0.13 * mix(tiles.x, 1.0 - tiles.x, tiles.y) - 0.36 * squares(at, 1.0, 0.035);
        }
        case 2u: { return 1.0 - 0.15 * lines(at.y - 0.125, 0.5, 0.25) - 0.55 * lines(at.y, 0.25, 0.025); }
        case 3u: { return 0.85 + 0.7 * lines(at.x + 0.125, 0.25, 0.05) * lines(at.y + 0.125, 0.25, 0.05) - 0.55 * squares(at, 1.0, 0.05); }
        case 4u: { return 0.68 + 0.32 * lines(at.x + abs(fract(at.y / 2.0) * 2.0 - 1.0), 2.0, 0.8); }
        case 5u: { return 0.85 + 0.5 * max(lines(at.x + at.y, 2.0, 0.3), lines(at.x + at.y + 0.35, 2.0, 0.08)); }
        case 6u: { return 0.05 + 0.95 * max(lines(at.y, 0.35, 0.1), lines(abs(fract(at.x / 2.0) * 2.0 - 1.0), 2.0, 0.56)); }
        case 7u: { return 0.8 + 0.8 * lines(at.y + 0.07 * sin(6.0 * at.x), 0.6, 0.06); }
        default: { return 1.0; }
    }
}

// Flat within 5°, walkable up to 46°, and a wall from 80°.
fn by_slope(cosine: f32) -> vec3<f32> {
    if cosine > 0.996 { return vec3(0.46, 0.52, 0.62); }
    if cosine > 0.695 { return mix(vec3(0.03, 0.46, 0.34), vec3(0.2, 0.66, 0.48), smoothstep(0.695, 1.0, cosine)); }
    return select(finish.colour.rgb, vec3(1.0, 0.27, 0.07), cosine > 0.174);
}

fn noise(at: vec2<f32>) -> f32 {
    let corners = dot(floor(at), vec2(1.0, 57.0)) + vec4(0.0, 1.0, 57.0, 58.0);
    let heights = fract(437.585 * sin(corners));
    let share = smoothstep(vec2(0.0), vec2(1.0), fract(at));
    let sides = mix(heights.xz, heights.yw, share.x);
    return mix(sides.x, sides.y, share.y);
}

fn sky(way: vec3<f32>, sun: vec3<f32>) -> vec3<f32> {
    let off_sun = 1.0 - dot(way, sun);
    let place = 3.0 * way.xz / (abs(way.y) + 0.25);
    let density = 0.6 * noise(place) + 0.28 * noise(2.3 * place) + 0.12 * noise(5.7 * place);
    let cloud = 0.8 * smoothstep(0.55, 0.85, density) * smoothstep(0.02, 0.25, way.y);
    return mix(mix(HORIZON, ZENITH, sqrt(abs(way.y))), vec3(1.0), cloud) + SUNLIGHT * 0.003 / (off_sun + 0.001);
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let sun = lights.directional_lights[0].direction_to_light;
    let way = in.world_position.xyz - view.world_position;
#ifdef SKY
    return vec4(sky(normalize(way), sun), 1.0);
#else ifdef GLOW
    return finish.colour;
#else
    let normal = normalize(in.world_normal) * select(-1.0, 1.0, is_front);
    let depth = (view.view_from_world * in.world_position).z;
    let sunlit = saturate(dot(normal, sun)) * fetch_directional_shadow(0u, in.world_position, normal, depth, in.position.xy);
    // Walls in the shade differ by the way that they face, or the edges between them would vanish.
    let ambient = mix(FROM_BELOW, FROM_ABOVE, 0.5 + 0.5 * normal.y) * (1.0 + 0.14 * normal.x * normal.x);
    let paint = select(finish.colour.rgb, by_slope(normal.y), finish.pattern == 8u);
    var colour = paint * brightness(in.uv) * (ambient + SUNLIGHT * sunlit);
    if finish.pattern == 0u {
        // A gleam and a bright rim set players off from the level.
        let gleam = pow(saturate(dot(normal, normalize(sun - normalize(way)))), 40.0);
        let rim = 1.0 - abs(dot(normal, normalize(way)));
        colour += 0.5 * gleam * sunlit + 0.4 * paint * rim * rim;
    }
    return vec4(mix(HORIZON, colour, exp(-0.0018 * length(way))), finish.colour.a);
#endif
}
