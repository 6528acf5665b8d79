package dev.sqlwarehouse.dbt.context;

import dev.sqlwarehouse.dbt.project.Digests;
import dev.sqlwarehouse.dbt.project.Notes;
import dev.sqlwarehouse.dbt.project.WarningRules;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.Problems;
import dev.sqlwarehouse.diagnostic.Variables;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.manifest.artifact.NodeEntries;
import dev.sqlwarehouse.project.TextFile;
import dev.sqlwarehouse.project.YamlReader;
import dev.sqlwarehouse.project.YamlWriter;
import dev.sqlwarehouse.template.jinja.PyValues;
import dev.sqlwarehouse.template.jinja.modules.DateModules;
import dev.sqlwarehouse.template.jinja.modules.Itertools;
import dev.sqlwarehouse.template.jinja.modules.PyDate;
import dev.sqlwarehouse.template.jinja.modules.PyJson;
import dev.sqlwarehouse.template.jinja.modules.PyRegex;
import dev.sqlwarehouse.template.jinja.python.Args;
import dev.sqlwarehouse.template.jinja.python.Py;
import dev.sqlwarehouse.template.jinja.python.PyDict;
import dev.sqlwarehouse.template.jinja.python.PyObject;
import dev.sqlwarehouse.template.jinja.python.PySequence;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Provides the names that every Jinja text of a dbt project has, from its profile to its models. */
public record BaseNames(Map<String, String> environment, Flags flags, Notes notes, UUID invocation) {
    private static final String METADATA_PREFIX = "DBT_ENV_CUSTOM_ENV_";
    private static final Set<String> FUNCTIONS = Set.of(
            "env_var",
            "fromjson",
            "tojson",
            "fromyaml",
            "toyaml",
            "set",
            "set_strict",
            "zip",
            "zip_strict",
            "local_md5",
            "try_or_compiler_error",
            "diff_of_two_dicts");

    public BaseNames withEnvironment(Map<String, String> more) {
        Map<String, String> all = Variables.overridden(environment, more);
        return new BaseNames(all, flags, notes, invocation);
    }

    /** Returns these names for another compilation, which dbt would count as another invocation. */
    public BaseNames renewed() {
        return new BaseNames(environment, flags, notes, UUID.randomUUID());
    }

    /** A fingerprint is taken at the epoch, and must be the same for every goal. */
    Flags flagsAt(Supplier<Instant> now) {
        return now.get().equals(Instant.EPOCH) ? Flags.PLAIN : flags;
    }

    /** {@code now} is asked only by what depends on the time. A template that may be rendered several times {@code saysOnce}. */
    @Nullable
    Py lookUp(String name, Supplier<Instant> now, Supplier<Location> place, boolean saysOnce) {
        return switch (name) {
            case "dbt_version" -> Py.of(NodeEntries.DBT_VERSION);
            case "run_started_at" -> PyDate.of(now.get(), ZoneOffset.UTC);
            case "invocation_id" -> Py.of(now.get().equals(Instant.EPOCH) ? "" : invocation.toString());
            case "thread_id" -> Py.of("MainThread");
            case "invocation_args_dict" -> PyValues.of(flagsAt(now).described());
            case "dbt_metadata_envs" -> {
                var metadata = new PyDict();
                new TreeMap<>(environment).forEach((variable, value) -> {
                    if (variable.startsWith(METADATA_PREFIX)) {
                        metadata.with(variable.substring(METADATA_PREFIX.length()), value);
                    }
                });
                yield metadata;
            }
            case "validation" -> PyObject.of(name, member -> member.equals("any") ? new AnyOf() : null);
            case "modules" -> modules(new DateModules(now));
            case "flags" -> flagsAt(now).toPy();
            case "exceptions" ->
                PyObject.of("exceptions", which -> Py.function(which, args -> raise(args, place.get())));
            case "log", "print" -> Py.function(name, args -> say(args, saysOnce));
            default -> FUNCTIONS.contains(name) ? Py.function(name, this::call) : null;
        };
    }

    private static Py modules(DateModules dates) {
        return PyObject.of("modules", name -> switch (name) {
            case "datetime" -> dates.datetime();
            case "pytz" -> dates.pytz();
            case "re" -> PyRegex.module();
            case "itertools" -> Itertools.module();
            default -> null;
        });
    }

    private Py say(Args args, boolean once) {
        if (args.function().equals("print") || args.flag(1, "info", false)) {
            String message = args.required(0, "msg").str();
            if (once) {
                notes.info(message);
            } else {
                notes.log().info(message);
            }
        }
        return Py.of("");
    }

    private Py raise(Args args, Location place) {
        String message = args.get(0, "msg").map(Py::str).orElse(args.function()).strip();
        if (!args.function().equals("warn")) {
            throw Py.error(message);
        }
        notes.warn(WarningRules.Warning.TEMPLATE, place, message, "");
        return Py.of("");
    }

    private Py call(Args args) {
        Py otherwise = args.get(1, "default").orElse(Py.none());
        return switch (args.function()) {
            case "env_var" -> variable(args.text(0, "var"), args.get(1, "default"));
            case "fromjson" -> PyJson.read(args.text(0, "string")).orElse(otherwise);
            case "tojson" -> Py.of(new PyJson(args.flag(2, "sort_keys", false), -1).write(args.required(0, "value")));
            case "fromyaml" ->
                new Problems()
                        .attempt(() ->
                                PyValues.of(YamlReader.readLikePyYaml(new TextFile("fromyaml", args.text(0, "value")))))
                        .orElse(otherwise);
            case "toyaml" ->
                Py.of(YamlWriter.write(
                        PyValues.toValue(args.required(0, "value"), Location.NONE), args.flag(2, "sort_keys", false)));
            case "set" -> isIterable(args.required(0, "value")) ? call(args.to("set_strict")) : otherwise;
            case "set_strict" ->
                PySequence.of(PySequence.Kind.SET, args.required(0, "value").iterate());
            case "zip" ->
                args.positional().stream().allMatch(BaseNames::isIterable)
                        ? call(args.to("zip_strict"))
                        : args.named().getOrDefault("default", Py.none());
            case "zip_strict" ->
                PySequence.of(PySequence.Kind.GENERATOR, Itertools.zip(args.positional(), Optional.empty()));
            case "local_md5" -> Py.of(Digests.md5(args.text(0, "value")));
            case "diff_of_two_dicts" -> difference(args.required(0, "dict_a"), args.required(1, "dict_b"));
            default -> attempt(args);
        };
    }

    /** Both hold lists of texts, and letter case counts in neither their keys nor those. */
    private static Py difference(Py all, Py known) {
        Map<String, List<String>> lowered = new HashMap<>();
        known.iterate()
                .forEach(key -> lowered.put(
                        lower(key),
                        known.at(key).iterate().stream().map(BaseNames::lower).toList()));
        var rest = new PyDict();
        for (Py key : all.iterate()) {
            List<Py> left = all.at(key).iterate().stream()
                    .filter(value ->
                            !lowered.getOrDefault(lower(key), List.of()).contains(lower(value)))
                    .toList();
            if (!left.isEmpty() || !lowered.containsKey(lower(key))) {
                rest.with(key.str(), Py.list(left));
            }
        }
        return rest;
    }

    private static String lower(Py text) {
        return text.str().toLowerCase(Locale.ROOT);
    }

    /** Provides {@code validation.any[...]}. Its only use is as the validator of {@code config.get}, which takes any value. */
    private record AnyOf() implements PyObject {
        @Override
        public String type() {
            return "validator";
        }

        @Override
        public Optional<Py> item(Py key) {
            return Optional.of(this);
        }
    }

    private static boolean isIterable(Py value) {
        return value.elements().isPresent();
    }

    private static Py attempt(Args args) {
        try {
            return args.required(1, "func").call(args.after(2));
        } catch (WarehouseException | DateTimeException failure) {
            throw Py.error(args.text(0, "message_if_exception"));
        }
    }

    private Py variable(String name, Optional<Py> otherwise) {
        return Optional.ofNullable(environment.get(name))
                .map(Py::of)
                .or(() -> otherwise)
                .orElseThrow(() -> new WarehouseException(
                        "the environment variable " + name + " is not set",
                        "set it, or give a default as the second argument"));
    }
}
