//! A thermograph as an SVG. As is the custom, values grow to the left, and the tax grows upwards.

use std::fmt::Write;

use super::canvas::{Canvas, LETTER, LINE, PADDING};
use crate::error::abridged;
use crate::exact::Fraction;
use crate::partisan::Thermograph;

const WIDTH: usize = 640;
const HEIGHT: usize = 440;
/// The plot's edges.
const LEFT: usize = 90;
const RIGHT: usize = WIDTH - 40;
const TOP: usize = 70;
const BOTTOM: usize = HEIGHT - 80;
/// Alice's blue and Bob's red, which also differ in lightness, and the mast's grey.
const COLOURS: [&str; 3] = ["#1e3e6e", "#e0603a", "#555555"];

/// From values and taxes to pixels.
struct Scale {
    middle: Fraction,
    /// The distances from the middle to an edge, and from the ground to the top.
    reach: Fraction,
    height: Fraction,
}

impl Scale {
    fn x(&self, value: &Fraction) -> usize {
        let share = ((&self.middle - value) / &self.reach).to_f64().value();
        LEFT + ((share + 1.0) / 2.0 * (RIGHT - LEFT) as f64).round() as usize
    }

    fn y(&self, tax: &Fraction) -> usize {
        BOTTOM - ((tax / &self.height).to_f64().value() * (BOTTOM - TOP) as f64).round() as usize
    }
}

pub fn thermograph(graph: &Thermograph, form: &str) -> String {
    let Thermograph { walls, temperature, mean } = graph;
    let [left, right] = walls.each_ref().map(|wall| wall.at(&Fraction::ZERO));
    let foot = temperature.clone().max(Fraction::ZERO);
    let [two, three] = [2, 3].map(Fraction::from);
    let widened = |size: Fraction| if size.is_zero() { Fraction::ONE } else { size };
    let scale = Scale {
        middle: (&left + &right) / &two,
        reach: widened((&left - &right) * &two / &three),
        height: widened(&foot * &three / &two),
    };
    let title = format!("Thermograph of {}", abridged(form, 56));
    let mut canvas = Canvas::default();
    canvas.text(PADDING, PADDING + LINE / 2, r#"font-weight="bold""#, &title);
    let facts = format!("temperature {}, mean {}", label(temperature), label(mean));
    canvas.text(PADDING, PADDING + 3 * LINE / 2, "", facts);
    axes(&mut canvas, graph, &scale);
    for (wall, colour) in walls.iter().zip(COLOURS) {
        let corners = wall.0.iter().map(|(tax, stop)| (scale.x(stop), scale.y(tax)));
        line(&mut canvas, corners, colour, 3);
    }
    let x = scale.x(mean);
    line(&mut canvas, [(x, scale.y(&foot)), (x, TOP)], COLOURS[2], 3);
    line(&mut canvas, [(x - 6, TOP + 10), (x, TOP), (x + 6, TOP + 10)], COLOURS[2], 3);
    let (mut x, y) = (LEFT, HEIGHT - PADDING);
    let names = ["Alice starts", "Bob starts", "nobody wants to start"];
    for (name, colour) in names.into_iter().zip(COLOURS).skip(if foot.is_zero() { 2 } else { 0 }) {
        line(&mut canvas, [(x, y - 4), (x + 20, y - 4)], colour, 3);
        canvas.text(x + 26, y, "", name);
        x += 26 + LETTER * name.len() + PADDING;
    }
    canvas.finish(WIDTH, HEIGHT, &title, "geometricPrecision")
}

/// Marks the values and taxes at which a wall bends, the most telling first, as far as there is room.
fn axes(canvas: &mut Canvas, graph: &Thermograph, scale: &Scale) {
    const GRID: &str = "#dddddd";
    let ends = graph.walls.iter().flat_map(|wall| [wall.0.first(), wall.0.last()]).flatten();
    let (mut columns, mut rows) = (Vec::<(usize, usize)>::new(), Vec::<usize>::new());
    for (tax, stop) in ends.chain(graph.walls.iter().flat_map(|wall| &wall.0)) {
        let (x, y, text) = (scale.x(stop), scale.y(tax), label(stop));
        let half = LETTER * (text.len() + 1) / 2;
        if columns.iter().all(|&(other, its_half)| x.abs_diff(other) > half + its_half) {
            columns.push((x, half));
            line(canvas, [(x, BOTTOM + 5), (x, TOP)], GRID, 1);
            canvas.text(x, BOTTOM + LINE, r#"text-anchor="middle""#, text);
        }
        if rows.iter().all(|&other| y.abs_diff(other) >= LINE) {
            rows.push(y);
            line(canvas, [(LEFT - 5, y), (RIGHT, y)], GRID, 1);
            canvas.text(LEFT - 9, y + 4, r#"text-anchor="end""#, abridged(&label(tax), 8));
        }
    }
    line(canvas, [(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], "#888888", 1);
    let y = BOTTOM + 2 * LINE + 4;
    canvas.text(LEFT, y, r#"font-style="italic""#, "← better for Alice");
    canvas.text(RIGHT, y, r#"font-style="italic" text-anchor="end""#, "better for Bob →");
    let (x, y) = (PADDING + 4, (TOP + BOTTOM) / 2);
    let upright =
        format!(r#"font-style="italic" text-anchor="middle" transform="rotate(-90 {x} {y})""#);
    canvas.text(x, y, &upright, "tax on each move");
}

fn label(number: &Fraction) -> String {
    abridged(&number.to_string(), 24)
}

fn line(
    canvas: &mut Canvas,
    corners: impl IntoIterator<Item = (usize, usize)>,
    colour: &str,
    width: usize,
) {
    let points = Vec::from_iter(corners.into_iter().map(|(x, y)| format!("{x},{y}"))).join(" ");
    let _ = writeln!(
        canvas.body,
        r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round"/>"#
    );
}
