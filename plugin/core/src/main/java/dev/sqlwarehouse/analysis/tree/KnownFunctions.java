package dev.sqlwarehouse.analysis.tree;

import dev.sqlwarehouse.sql.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists the built-in functions whose result depends on their arguments alone. Any other may read a table or the clock. */
public final class KnownFunctions {
    private static final Set<String> SCALAR = words("""
            abs acos array_cat array_contains array_distinct array_except array_intersect array_join array_length
            array_position array_sort array_to_string ascii asin at_timezone atan atan2 bit_length btrim cardinality cast cbrt
            ceil ceiling char_length character_length chr coalesce concat concat_ws contains cos cosh cot date date_add date_bin
            date_diff date_format date_parse date_part date_sub date_trunc datediff datepart datetrunc day day_of_week dayname
            dayofmonth dayofweek dayofyear degrees div element_at ends_with extract epoch epoch_ms erf exp floor format from_hex
            from_iso8601_date from_iso8601_timestamp from_unixtime greatest hash hex hour if ifnull initcap instr is_finite is_nan
            isfinite isnan isodow json_array_length json_extract json_extract_path json_extract_path_text json_extract_scalar
            json_build_array json_build_object jsonb_build_array jsonb_build_object list_sum list_min list_max row_to_json array_to_json
            make_timestamptz convert_from convert_to enum_code fdiv fmod days_in_month
            json_extract_string json_format json_parse json_type json_typeof json_valid jsonb_array_length jsonb_extract_path
            jsonb_extract_path_text jsonb_typeof last_day last_day_of_month lcase least left len length levenshtein list_contains
            list_distinct list_extract list_has_all list_has_any list_sort list_value ln log log10 log2 lower lpad ltrim make_date
            make_interval make_time make_timestamp md5 minute mod month monthname normal_cdf nullif octet_length overlay pi position
            pow power printf quarter radians regexp_count regexp_extract regexp_extract_all regexp_full_match regexp_like
            regexp_match regexp_replace regexp_split regexp_split_to_array regexp_substr repeat replace reverse right round row
            rpad rtrim second sha1 sha256 sign sin sinh split split_part sqrt starts_with strftime string_split string_to_array
            strip_accents strlen strpos strptime struct_pack substr substring tan tanh time_bucket timezone to_char to_date
            to_days to_hex to_hours to_json to_jsonb to_minutes to_number to_seconds to_timestamp to_unixtime to_utf8 translate trim
            trunc truncate try try_strptime typeof ucase upper week weekofyear width_bucket year yearweek""");
    private static final Set<String> AGGREGATE = words("""
            any_value arbitrary arg_max arg_min array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count count_if countif
            covar_pop covar_samp every first json_agg json_object_agg jsonb_agg jsonb_object_agg kurtosis last list listagg max
            max_by mean median min min_by mode percentile_cont percentile_disc product quantile quantile_cont quantile_disc
            regr_intercept regr_r2 regr_slope skewness stddev stddev_pop stddev_samp string_agg sum var_pop var_samp variance
            approx_count_distinct approx_distinct cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank
            rank row_number grouping rollup cube""");
    private static final Set<String> ROW_MAKING = words("""
            generate_series json_array_elements json_array_elements_text json_each jsonb_array_elements jsonb_array_elements_text
            jsonb_each range regexp_matches regexp_split_to_table sequence string_to_table table unnest""");
    private static final Set<String> CHANGING_WORDS = words("""
            current_date current_time current_timestamp localtime localtimestamp current_user current_role session_user current_schema \
            current_catalog current_path tablesample""");
    private static final Set<String> HIDDEN_COLUMNS = words("rowid ctid xmin xmax cmin cmax tableoid user");
    private static final Set<String> CHANGING_CALLS = words("""
            now today random rand uuid uuidv4 uuidv7 gen_random_uuid nextval clock_timestamp statement_timestamp
            transaction_timestamp get_current_timestamp shuffle""");
    private static final Pattern RELATIVE_TIME =
            Pattern.compile("(?i)(?<![a-z])(now|today|yesterday|tomorrow)(?![a-z])");
    private static final Pattern PART_OF_A_TIME = Pattern.compile(
            "(?i)now|today|yesterday|tomorrow|allballs|at|on|[ap]m|[tz]|zulu|utc|[a-z]{1,4}t|[a-z_]+/[a-z_/]+");
    private static final Set<String> NEVER_FAILING =
            words("abs and coalesce else greatest in least lower not nullif or round then upper when");

    private KnownFunctions() {}

    /** Returns whether it gives one value for one row, be that by the clock or by chance. */
    public static boolean isScalar(String name) {
        return SCALAR.contains(name) || CHANGING_CALLS.contains(name);
    }

    /** Returns whether the name of a column that it is given goes into its result. */
    public static boolean takesNames(String name) {
        return Set.of("alias", "struct_insert", "struct_pack", "struct_update", "union_value")
                .contains(name);
    }

    public static boolean makesRows(String name) {
        return ROW_MAKING.contains(name);
    }

    public static boolean isAggregate(String name) {
        return AGGREGATE.contains(name);
    }

    public static boolean isKnown(String name) {
        return isScalar(name) || isAggregate(name) || ROW_MAKING.contains(name);
    }

    /** Returns the first word that makes a query's result change by itself. This needs no parser. */
    public static Optional<Token> volatileWord(List<Token> tokens) {
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            String next = index + 1 < tokens.size() ? tokens.get(index + 1).name() : "";

            boolean call = CHANGING_CALLS.contains(token.name()) && next.equals("(");
            // PostgreSQL reads such a text as a time wherever it expects one.
            boolean time = token.kind() == Token.Kind.STRING
                    && mayBeRelativeTime(token)
                    && (next.equals(":") || !isLabel(tokens, index));
            boolean hiddenColumn =
                    token.kind() == Token.Kind.QUOTED_NAME && token.name().startsWith("$");
            if (call
                    || time
                    || hiddenColumn
                    || (token.kind() == Token.Kind.WORD && CHANGING_WORDS.contains(token.name()))) {
                return Optional.of(token);
            }
        }
        return Optional.empty();
    }

    /** Returns whether a name means a value that the engine keeps by itself, where no column has that name. */
    public static boolean isHiddenColumn(String name) {
        return HIDDEN_COLUMNS.contains(name);
    }

    /** PostgreSQL passes over punctuation in a time, so only a word that no time holds shows that a text is none. */
    private static boolean mayBeRelativeTime(Token text) {
        String content = text.text().replaceFirst("^([eE]|\\$\\w*\\$)", "").replaceFirst("\\$\\w*\\$$", "");
        return RELATIVE_TIME.matcher(content).find()
                && Stream.of(content.split("[^A-Za-z_/]+"))
                        .allMatch(word ->
                                word.isEmpty() || PART_OF_A_TIME.matcher(word).matches());
    }

    /** Returns whether a text is a result of a CASE, another of whose results is a text that no time could be. */
    private static boolean isLabel(List<Token> tokens, int index) {
        Deque<List<Integer>> open = new ArrayDeque<>();
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            if (token.is("case")) {
                open.push(new ArrayList<>());
            } else if (!open.isEmpty() && (token.is("then") || token.is("else"))) {
                open.element().add(at + 1);
            } else if (!open.isEmpty() && token.is("end")) {
                List<Integer> results = open.pop();
                if (results.contains(index)) {
                    return results.stream()
                            .map(tokens::get)
                            .anyMatch(result -> result.kind() == Token.Kind.STRING
                                    && !mayBeRelativeTime(result)
                                    && !result.name().matches("'\\s*([-+\\d]|infinity|epoch).*"));
                }
            }
        }
        return false;
    }

    /** Returns whether an expression has a cast, a division by a column, or a call that some values could make fail. */
    public static boolean mayFail(List<Token> tokens) {
        return IntStream.range(1, tokens.size()).anyMatch(index -> {
            Token before = tokens.get(index - 1);
            Token token = tokens.get(index);
            return token.is(":")
                    || ((before.is("/") || before.is("%"))
                            && !Character.isDigit(token.text().charAt(0))
                            && !token.is("nullif"))
                    || (token.is("(") && before.isName() && !NEVER_FAILING.contains(before.name()));
        });
    }

    private static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+"));
    }
}
