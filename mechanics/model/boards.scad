// The flat boards. The model and the drilling templates are both drawn from these lists.
// A board is [name, material, outline, windows, pilot holes, marks]; a mark is [label, outline].

function turned(points, angle) = [for (p = points) [p.x * cos(angle) - p.y * sin(angle), p.x * sin(angle) + p.y * cos(angle)]];

// Makers space a rail's end holes differently, so its holes are drilled through the rail itself.
function rail_mark(travel, origin) =
    ["rail: drill through its own holes", moved(corners([rail_start, -rail_section.x / 2], [rail_end(travel), rail_section.x / 2]), origin)];

plywood = str(ply, " mm plywood");

base_board = ["base", plywood, corners(base_low, base_high), [],
    concat(
        moved(rail_pilots(travel.x), base_rail),
        [for (place = corner_places) each moved(turned(corner_stop_screws, place[1]), place[0])],
        [for (along = angle_screws, y = angle_ys) [mast_x + along, y]],
        pi_screws
    ), [
        rail_mark(travel.x, base_rail),
        ["tablet", corners(-[body.x, body.y] / 2, [body.x, body.y] / 2)],
        ["mast", corners([mast_x - ply, -mast_width / 2], [mast_x, mast_width / 2])],
        ["Pi", corners(pi_low, pi_low + [pi_size.x, pi_size.y])],
        ["drivers", corners(drivers_low, drivers_low + [drivers_size.x, drivers_size.y])],
    ]];

// In the frame of its rail. It is cut down between its ends, to hide less of the screen.
bridge_ends = [floor(min(rail_span(travel.y)[0] - 5, base_rail.y - home.y - 22)), ceil(max(rail_span(travel.y)[1] + 5, wheel_leg_y - home.y + 18))];
bridge_heights = [belt_y + motor_mount_size.y / 2 + 2, 15, belt_y + tensioner_width / 2 + 2];

bridge_board = ["bridge", plywood, [
        [bridge_ends[0], -15], [bridge_ends[1], -15], [bridge_ends[1], bridge_heights[2]],
        [rail_end(travel.y), bridge_heights[2]], [rail_end(travel.y) - 15, bridge_heights[1]],
        [rail_start + 15, bridge_heights[1]], [rail_start, bridge_heights[0]], [bridge_ends[0], bridge_heights[0]],
    ], [],
    concat(
        rail_pilots(travel.y),
        moved(bridge_bracket_screws, [base_rail.y - home.y, -bridge_rail_z]),
        moved(wheel_leg_screws, [wheel_leg_y - home.y, -bridge_rail_z])
    ), [rail_mark(travel.y, [0, 0])]];

// Drawn lying down: x is height.
mast_board = ["mast", plywood, corners([0, -mast_width / 2], [mast_top, mast_width / 2]), [],
    [for (from = [0, arm_z + ply], along = angle_screws, y = angle_ys) [from + along, y]],
    [["arm", corners([arm_z, -mast_width / 2], [arm_z + ply, mast_width / 2])]]];

hood_screws = [for (x = [-hood.x / 2 + 80, arm_end - 15], y = [-28, 28]) [x, y]];

// The arm and the hood are drawn as seen from below, which is how the camera's mount is drawn.
arm_board = ["arm", plywood, corners([mast_x, -mast_width / 2], [arm_end, mast_width / 2]), [],
    concat([for (along = angle_screws, y = angle_ys) [mast_x + along, y]], camera_mount_screws, hood_screws),
    [["camera", corners([-camera_mount_size.x / 2, -8], [camera_mount_size.x / 2, 20])]]];

// Its window takes the camera's mount, and lets the ribbon out beside the arm.
hood_board = ["hood", str(foam_board, " mm matt black foam board"), corners(-hood / 2, hood / 2),
    [[[-29, 21], [-29, -9], [-10, -9], [-10, -44], [10, -44], [10, -9], [29, -9], [29, 21]]], hood_screws, []];

boards = [base_board, bridge_board, mast_board, arm_board, hood_board];

module board(board, thickness = ply) linear_extrude(thickness) difference() {
    polygon(board[2]);
    for (window = board[3]) polygon(window);
    for (point = board[4]) translate(point) circle(d = pilot);
}
