package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.sql.SqlScanner;
import dev.sqlwarehouse.sql.Token;
import java.util.List;

/** An expression of one value: the user's own text, cut at each place where the value stands. */
public record Formula(List<String> pieces) {
    public static final Formula IDENTITY = new Formula(List.of("", ""));

    public String of(String value) {
        return isIdentity() ? value : "(" + String.join(value, pieces) + ")";
    }

    public boolean isIdentity() {
        return equals(IDENTITY);
    }

    /** This formula applied to the result of {@code inner}. */
    Formula after(Formula inner) {
        return isIdentity()
                ? inner
                : inner.isIdentity()
                        ? this
                        : new Formula(
                                List.of(String.join(inner.of("\0"), pieces).split("\0", -1)));
    }

    /** Equal but for white space, comments and the letter case of words. */
    boolean sameAs(Formula other) {
        return normalized().equals(other.normalized());
    }

    private List<String> normalized() {
        return SqlScanner.tokens(String.join(" ? ", pieces)).stream()
                .map(token -> token.kind() == Token.Kind.WORD ? token.name() : token.text())
                .toList();
    }
}
