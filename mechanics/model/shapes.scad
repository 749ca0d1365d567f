// Small helpers. Parts are built from flat profiles where they can be, which keeps rendering fast.

module rect(low, high) translate(low) square(high - low);

module box(low, high) translate(low) cube(high - low);

module holes(points, diameter) for (point = points) translate(point) circle(d = diameter + fit);

module slot(from, to, diameter) hull() holes([from, to], diameter);

module slab(from, to) translate([0, 0, from]) linear_extrude(to - from) children();

// A profile in (y, z), drawn out along x.
module along_x(from, to) rotate([90, 0, 90]) slab(from, to) children();

// A profile in (x, z), drawn out along y.
module along_y(from, to) rotate([90, 0, 0]) slab(-to, -from) children();

module screw_heads(points, height) color("silver") slab(height, height + 2.4) for (point = points) translate(point) circle(d = 5.5);

function round_up(value, step) = ceil(value / step) * step;

function moved(points, by) = [for (point = points) point + by];

function corners(low, high) = [low, [high.x, low.y], high, [low.x, high.y]];
