package dev.sqlwarehouse.state.position;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.stored.Fields;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Holds the flags of a run that {@code retry} repeats. Of a flag with a secret in it, only the name is kept, in {@code withheld}. */
public record RunArguments(Map<String, String> flags, Set<String> withheld) {
    public static final Codec<RunArguments> CODEC = new Codec<>(RunArguments::decode, RunArguments::encode);
    private static final String WITHHELD = "withheld ";

    public static RunArguments of(Map<String, String> flags, Secrets secrets) {
        Map<String, String> plain = new TreeMap<>(flags);
        plain.values().removeIf(value -> !secrets.mask(value).equals(value));
        return new RunArguments(
                plain,
                flags.keySet().stream().filter(name -> !plain.containsKey(name)).collect(toSet()));
    }

    private static RunArguments decode(Fields fields) {
        Map<String, String> flags = new TreeMap<>(fields.all());
        flags.keySet().removeIf(name -> name.startsWith(WITHHELD));
        return new RunArguments(flags, fields.under(WITHHELD).keySet());
    }

    private Fields encode() {
        var fields = new Fields(flags);
        withheld.forEach(name -> fields.put(WITHHELD + name, true));
        return fields;
    }
}
