package dev.sqlwarehouse.project.schema;

/** Describes a key of a mapping, with the help that an editor shows for it. */
public record Key(String name, Shape shape, String help, boolean isRequired) {
    public static final Key NAME = text("name", "Its name").required();
    public static final Key DESCRIPTION = text("description", "Markdown, shown in the site");
    public static final Key TAGS = texts("tags", "Labels for -Dselect=tag:NAME");
    public static final Key META = of("meta", Shape.mapOf(Shape.Plain.ANYTHING), "Keys of your own");
    public static final Key ENABLED = flag("enabled", "false leaves it out");

    public static Key of(String name, Shape shape, String help) {
        return new Key(name, shape, help, false);
    }

    public static Key text(String name, String help) {
        return of(name, Shape.Plain.TEXT, help);
    }

    public static Key texts(String name, String help) {
        return of(name, Shape.listOf(Shape.Plain.TEXT), help);
    }

    public static Key flag(String name, String help) {
        return of(name, Shape.Plain.FLAG, help);
    }

    public static Key count(String name, int least, String help) {
        return of(name, new Shape.Count(least), help);
    }

    public static <E extends Enum<E>> Key choice(String name, Class<E> choices, String help) {
        return of(name, Shape.choice(choices), help);
    }

    public static Key named(String name, String shape, String help) {
        return of(name, new Shape.Named(shape), help);
    }

    /** Returns a key that takes a list of the shape with this name. */
    public static Key listing(String name, String shape, String help) {
        return of(name, Shape.listOf(new Shape.Named(shape)), help);
    }

    public Key required() {
        return new Key(name, shape, help, true);
    }

    public Key spelt(String otherName) {
        return new Key(otherName, shape, help, isRequired);
    }
}
