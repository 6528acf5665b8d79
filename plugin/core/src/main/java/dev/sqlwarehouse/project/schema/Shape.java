package dev.sqlwarehouse.project.schema;

import dev.sqlwarehouse.project.value.Mapping;
import java.util.List;

/** Says what a value in YAML may look like. Null is allowed everywhere, and a template wherever a single value is. */
public sealed interface Shape
        permits Shape.Plain, Shape.Count, Shape.Matching, Shape.Words, Shape.ListOf, Shape.Either, Shape.Named, Keys {
    /** These shapes need no parameters. */
    enum Plain implements Shape {
        TEXT,
        FLAG,
        DURATION,
        PERCENTAGE,
        ANYTHING
    }

    /** The value is a whole number. */
    record Count(int least) implements Shape {}

    /** The value is text that matches, by a pattern that means the same in JavaScript. */
    record Matching(String pattern, String advice) implements Shape {}

    /** The value is one of these words, in any letter case. If {@code open}, they are only suggestions. */
    record Words(List<String> words, boolean open) implements Shape {}

    /** With {@code orOne}, a single value counts as a list of one. */
    record ListOf(Shape item, boolean orOne) implements Shape {}

    /** The value has any of these shapes. */
    record Either(List<Shape> shapes) implements Shape {}

    /** Refers to a shape that is declared where it is read, in a later package. */
    record Named(String name) implements Shape {}

    static <E extends Enum<E>> Shape choice(Class<E> choices) {
        return new Words(Mapping.words(choices), false);
    }

    static Shape listOf(Shape item) {
        return new ListOf(item, true);
    }

    static Shape either(Shape... shapes) {
        return new Either(List.of(shapes));
    }

    /** Returns the shape of a mapping whose keys are the user's own. */
    static Shape mapOf(Shape value) {
        return Keys.of("").andOthers(value);
    }
}
