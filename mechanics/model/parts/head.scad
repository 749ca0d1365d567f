// The stylus holder, in the frame of the bridge's rail: y is up, and z is towards the far end of the tablet.
//
// The stylus floats on a collar between two like springs. The lower one lifts it. The servo pushes only on the upper
// one, so no setting of the servo can press hard on the glass. From the bottom: guide, spring, collar, spring, pusher,
// guide.

head_face = clamp_top + foot;
pen_z = head_face + 10;
// The raised tip above the glass.
lift = 3;

guide_height = 6;
spring_seated = spring[2] - 1;
collar_height = 8;
// Long, so that a push on its tab does not jam it.
pusher_height = 14;

head_bottom = -20;
collar_y = head_bottom + guide_height + spring_seated;
pusher_y = collar_y + collar_height + spring_seated;
upper_guide_y = pusher_y + pusher_height;
head_top = upper_guide_y + guide_height;

// The servo's case passes through the plate, above the belt.
servo_shaft = [-27, upper_guide_y - 0.5];
servo_middle = servo_shaft + [0, servo_shaft_offset];
horn_z = head_face + 13;
servo_stroke = 2 * horn_length * sin(horn_sweep / 2);

module pen_hole() holes([[0, pen_z]], pen_diameter);

module head_plate() {
    slab(clamp_top, head_face) difference() {
        union() {
            rect([-15, head_bottom], [15, head_top]);
            polygon([[0, 0], [-15, 18], [-37, 40], [-37, servo_middle.y + 18], [-17, servo_middle.y + 18], [0, head_top]]);
        }
        holes(block_screws, 3);
        translate(servo_middle) {
            square([servo_case.x + fit, servo_case.y + fit], center = true);
            holes([[0, -servo_screw_span / 2], [0, servo_screw_span / 2]], 1.4);
        }
    }
    for (y = [head_bottom, upper_guide_y]) along_y(y, y + guide_height) difference() {
        hull() { translate([0, pen_z]) circle(r = 8); rect([-8, clamp_top], [8, head_face]); }
        pen_hole();
    }
}

// Its screw cuts its own thread, grips the stylus and carries the ground wire.
module collar() difference() {
    along_y(collar_y, collar_y + collar_height) difference() {
        union() { translate([0, pen_z]) circle(r = 7.5); rect([0, pen_z - 4], [10.5, pen_z + 4]); }
        pen_hole();
    }
    along_x(0, 11) holes([[collar_y + collar_height / 2, pen_z]], 2.3);
}

// Its flat back slides on the plate and keeps its tab under the horn.
module pusher() {
    along_y(pusher_y, upper_guide_y) difference() { rect([-8, head_face + 0.5], [8, pen_z + 8]); pen_hole(); }
    box([-15.5, upper_guide_y - 4, horn_z - 5], [-7, upper_guide_y, horn_z + 5]);
}
