package dev.sqlwarehouse.materialize.dynamic;

import static java.util.Objects.requireNonNull;

/** Says that the changes of a step cannot be worked out, or only at more cost than all its rows. */
final class Unfollowable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    static final String TOO_MUCH = "so much changed that a rebuild is cheaper";

    Unfollowable(String reason) {
        super(reason, null, false, false);
    }

    String reason() {
        return requireNonNull(getMessage());
    }
}
