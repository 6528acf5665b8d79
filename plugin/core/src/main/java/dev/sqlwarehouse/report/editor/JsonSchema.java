package dev.sqlwarehouse.report.editor;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.compile.YamlShapes;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.project.schema.Key;
import dev.sqlwarehouse.project.schema.Keys;
import dev.sqlwarehouse.project.schema.Shape;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.report.Json;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes the loader's shapes as a JSON Schema, in draft 7, which VS Code and IntelliJ both read. */
public final class JsonSchema {
    private static final String TEMPLATE = "\\$\\{|<#";
    private static final List<String> SCALAR = List.of("string", "number", "boolean", "null");

    private final Map<String, Shape> named = YamlShapes.named();
    /** Holds the long shapes, each written once and referred to by its place here. */
    private final List<Shape> shared = new ArrayList<>();

    private JsonSchema() {}

    public static String text() {
        var schema = new JsonSchema();
        var text = new StringWriter();
        Json.write(text, new Secrets(), json -> {
            json.text("$schema", "http://json-schema.org/draft-07/schema#")
                    .text("$comment", "Written by mvn warehouse:editor");
            schema.spellOut(json, YamlShapes.file());
            json.object("definitions", schema::define);
        });
        return text + "\n";
    }

    private void define(Json all) {
        named.forEach((name, shape) -> all.object(name, one -> spellOut(one, shape)));
        // Writing one may add others.
        for (int index = 0; index < shared.size(); index++) {
            Shape shape = shared.get(index);
            all.object("shared_" + index, one -> spellOut(one, shape));
        }
    }

    private void write(Json json, Shape shape) {
        if (shape == Shape.Plain.TEXT || shape == Shape.Plain.ANYTHING || shape instanceof Shape.Named) {
            spellOut(json, shape);
            return;
        }
        if (!shared.contains(shape)) {
            shared.add(shape);
        }
        json.text("$ref", "#/definitions/shared_" + shared.indexOf(shape));
    }

    private void spellOut(Json json, Shape shape) {
        if (shape instanceof Shape.Plain plain) {
            plain(json, plain);
        } else if (shape instanceof Shape.Count count) {
            json.texts("type", List.of("integer", "string", "null")).number("minimum", count.least());
            pattern(json, "\\d+", "use a whole number");
        } else if (shape instanceof Shape.Matching text) {
            pattern(json.texts("type", List.of("string", "null")), text.pattern(), text.advice());
        } else if (shape instanceof Shape.Words words) {
            words(json, words);
        } else if (shape instanceof Shape.ListOf list) {
            list(json, list);
        } else if (shape instanceof Shape.Either either) {
            json.objects("anyOf", either.shapes(), this::write);
        } else if (shape instanceof Shape.Named reference) {
            requireNonNull(named.get(reference.name()), reference.name());
            json.text("$ref", "#/definitions/" + reference.name());
        } else {
            keys(json, (Keys) shape);
        }
    }

    private static void plain(Json json, Shape.Plain plain) {
        switch (plain) {
            case TEXT -> json.texts("type", SCALAR);
            case FLAG ->
                pattern(
                        json.texts("type", List.of("boolean", "string", "null")),
                        anyCase(List.of("true", "false", "yes", "no")),
                        "use true or false");
            case DURATION ->
                anyOf(
                        json,
                        List.of(
                                text -> pattern(
                                        text.texts("type", List.of("string", "null")),
                                        "0|" + Mapping.DURATION.pattern(),
                                        "use a number with a unit: 500ms, 60s, 5m, 2h or 1d"),
                                zero -> zero.number("const", 0)
                                        .text("errorMessage", "give it a unit: ms, s, m, h or d")));
            case PERCENTAGE ->
                pattern(
                        json.texts("type", List.of("number", "string", "null"))
                                .number("minimum", 0)
                                .number("maximum", 100),
                        Mapping.PERCENTAGE,
                        "use a number from 0 to 100");
            case ANYTHING -> {}
        }
    }

    /** The enum is what editors complete from. */
    private static void words(Json json, Shape.Words words) {
        anyOf(json, List.of(exact -> exact.texts("enum", words.words()), other -> {
            other.texts("type", List.of("string", "null"));
            if (!words.open()) {
                pattern(other, anyCase(words.words()), "use one of: " + String.join(", ", words.words()));
            }
        }));
    }

    private void list(Json json, Shape.ListOf list) {
        Consumer<Json> array = many -> many.text("type", "array").object("items", item -> write(item, list.item()));
        if (!list.orOne()) {
            array.accept(json);
        } else if (list.item() == Shape.Plain.TEXT) {
            json.texts(
                            "type",
                            Stream.concat(Stream.of("array"), SCALAR.stream()).toList())
                    .object("items", item -> write(item, list.item()));
        } else {
            anyOf(
                    json,
                    List.of(
                            array,
                            one -> write(one, list.item()),
                            made -> made.text("type", "string").text("pattern", TEMPLATE)));
        }
    }

    private void keys(Json json, Keys keys) {
        json.texts("type", List.of("object", "null"));
        if (!keys.all().isEmpty()) {
            json.text("title", keys.owner());
            // A misspelt key is taken for a folder or a test there, so only its value can be blamed.
            keys.others()
                    .ifPresent(unused -> json.text(
                            "errorMessage",
                            "this must hold 'key: value' pairs; check the key's spelling and indentation"));
            json.object(
                    "properties",
                    properties -> keys.all()
                            .forEach(key -> properties.object(
                                    key.name(), value -> write(value.text("description", key.help()), key.shape()))));
        }
        List<String> required =
                keys.all().stream().filter(Key::isRequired).map(Key::name).toList();
        if (!required.isEmpty()) {
            json.texts("required", required);
        }
        keys.others()
                .ifPresentOrElse(
                        others -> json.object("additionalProperties", value -> write(value, others)),
                        () -> json.flag("additionalProperties", false));
    }

    private static void anyOf(Json json, List<Consumer<Json>> ways) {
        json.objects("anyOf", ways, (way, body) -> body.accept(way));
    }

    /** VS Code shows {@code advice} in place of the pattern. */
    private static void pattern(Json json, String whole, String advice) {
        json.text("pattern", "^(" + whole + ")$|" + TEMPLATE).text("patternErrorMessage", advice);
    }

    // JSON Schema's patterns take no flags.
    private static String anyCase(List<String> words) {
        return words.stream()
                .map(word -> word.chars()
                        .mapToObj(letter -> Character.isLetter(letter)
                                ? "[" + (char) letter + (char) Character.toUpperCase(letter) + "]"
                                : "[" + (char) letter + "]")
                        .collect(joining()))
                .collect(joining("|"));
    }
}
