# Reads the files that views.sh makes, and prints each figure on which a view
# differs from the JSON report.  That has no --top or --min, which may leave a
# function out, but must not change it.  Functions go by their bare names.

function wrong(what) {
	print FILENAME ": " what
	status = 1
}

function expect(what, got, wanted, margin) {
	checks[FILENAME]++
	if (got - wanted > margin + 1e-9 || wanted - got > margin + 1e-9)
		wrong(what " is " got ", not " wanted)
}

function percent(part, whole) {
	return whole > 0 ? 100 * part / whole : 0
}

# Stores each value of the text under its path, such as "arcs 3 caller", and the
# length of each array under "arcs length".
function read_json(text, values,    path, depth, token, key, i, is_array) {
	while (match(text, /"([^"\\]|\\.)*" *:?|[][{}]|[-a-z0-9.]+/)) {
		token = substr(text, RSTART, RLENGTH)
		text = substr(text, RSTART + RLENGTH)
		if (token == "]" || token == "}") {
			depth--
		} else if (token ~ /:$/) {
			key = substr(token, 2, length(token) - 3)
		} else {
			if (is_array[depth])
				key = values[path[depth] "length"]++
			if (token == "[" || token == "{") {
				path[depth + 1] = depth ? path[depth] key " " : ""
				is_array[++depth] = token == "["
			} else {
				gsub(/^"|"$/, "", token)
				gsub(/\\u003c/, "<", token)
				values[path[depth] key] = token
			}
		}
	}
}

function read_file(values,    text, line) {
	while ((getline line <FILENAME) > 0)
		text = text line "\n"
	read_json(text, values)
}

function learn_report(    j, i, n, f, pair, t) {
	read_file(j)
	is_cut = filters ~ /--top|--min/
	is_estimate = j["estimated"] == "true"
	range_time = j["total_seconds"] - j["outside_seconds"] + j["omitted_seconds"]
	all_time = j["total_seconds"]
	for (i = 0; i < j["functions length"]; i++) {
		f = j["functions " i " name"]
		self[f] = j["functions " i " self_seconds"]
		total[f] = j["functions " i " total_seconds"]
		calls[f] = j["functions " i " calls"]
		if (j["functions " i " cycle"])
			in_cycle[f] = 1
	}
	for (i = 0; i < j["arcs length"]; i++) {
		pair = j["arcs " i " caller"] ";" j["arcs " i " callee"]
		arc_calls[pair] = j["arcs " i " calls"]
		arc_time[pair] = j["arcs " i " seconds"] + \
		    j["arcs " i " recursive_seconds"]
	}
	for (i = 0; i < j["threads length"]; i++) {
		t = j["threads " i " id"]
		thread_time[t] = j["threads " i " seconds"]
		for (n = 0; n < j["threads " i " functions length"]; n++)
			thread_self[t, j["threads " i " functions " n " name"]] = \
			    j["threads " i " functions " n " self_seconds"]
	}
}

# Hiding a function makes its callers seem to call its callees.
function check_call(caller, callee) {
	if (caller !~ /^</ && callee !~ /^</ && filters !~ /--hide/ &&
	    !((caller ";" callee) in real_calls))
		wrong(caller " never called " callee)
}

function add_stack(path, seconds,    frames, n, i, seen, pair) {
	gsub(/ \(inlined\)|;<blocked>$|;<queued>$/, "", path)
	n = split(path, frames, ";")
	frames[0] = "<spontaneous>"
	got_self[frames[n]] += seconds
	for (i = 1; i <= n; i++) {
		pair = frames[i - 1] ";" frames[i]
		check_call(frames[i - 1], frames[i])
		if (!seen[frames[i]]++)
			got_total[frames[i]] += seconds
		if (!seen[pair]++)
			got_time[pair] += seconds
	}
}

# The calls of a cycle's members lead into <cycle>, and have no stack each.
function check_stacks(margin,    f, pair, ends) {
	for (f in self)
		if (!is_cut || got_total[f] > 0) {
			expect(f "'s self time", got_self[f], self[f], margin)
			expect(f "'s total", got_total[f], total[f], margin)
		}
	for (pair in arc_time)
		if (split(pair, ends, ";") && (f = ends[2]) in self &&
		    !(f in in_cycle) && (!is_cut || got_total[f] > 0))
			expect(pair "'s time", got_time[pair], arc_time[pair], margin)
	forget_stacks()
}

function forget_stacks() {
	split("", got_self)
	split("", got_total)
	split("", got_time)
}

function name_in(line) {
	sub(/ \[[0-9]+\]$/, "", line)
	gsub(/ \(inlined\)| <recursive>| <cycle [0-9]+>/, "", line)
	sub(/.* /, "", line)
	return line
}

# An arc's line has three times unless it is recursive, and perhaps a count.
function check_arc_line(line, caller, callee,    words, pair, has_times) {
	pair = caller ";" callee
	check_call(caller, callee)
	split(line, words, " ")
	has_times = words[1] ~ /\./
	if (has_times)
		expect(pair "'s time", words[1], arc_time[pair], 0.005)
	expect(pair "'s count", words[has_times ? 4 : 1] + 0, arc_calls[pair], 0)
}

function check_graph_line(    f, i) {
	if (/^-/) {
		entry = ""
		caller_count = 0
	} else if (/as a whole/) {
		entry = "<cycle>"
	} else if (/^\[/) {
		entry = f = name_in($0)
		listed["graph", f] = 1
		expect(f "'s percentage", $2, percent(total[f], all_time), 0.05)
		expect(f "'s total", $3, total[f], 0.005)
		expect(f "'s self time", $4, self[f], 0.005)
		for (i = 1; i <= caller_count; i++)
			check_arc_line(callers[i], name_in(callers[i]), f)
	} else if (/^ / && entry == "") {
		callers[++caller_count] = $0
	} else if (/^ / && entry != "<cycle>") {
		check_arc_line($0, entry, name_in($0))
	}
}

function attribute(name) {
	match($0, " " name "=\"[^\"]*")
	return substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 3) + 0
}

# A box comes after the one that it stands on, one row of 17 pixels lower.
function read_box_line() {
	if (sub(/^<g[^>]*><title>/, "")) {
		gsub(/&#60;/, "<")
		gsub(/&#62;/, ">")
		box_path[++boxes] = $0
	} else if (/^[0-9.e-]+ s \(/) {
		expect("the percentage of " box_path[boxes], substr($3, 2) + 0,
		    percent($1, all_time), 0.051)
		box_self[boxes] = $4 == "of" ? $6 : 0
		if ($4 != "of")
			undrawn += $1
		if (/of the range/)
			expect("the own percentage of " box_path[boxes],
			    substr($10, 2) + 0, percent($6, range_time), 0.051)
	}
	if (!/<\/title><rect/)
		return
	box_x[boxes] = attribute("x")
	box_y[boxes] = attribute("y")
	box_width[boxes] = attribute("width")
}

function path_of_box(n,    i, middle) {
	middle = box_x[n] + box_width[n] / 2
	for (i = 1; i <= boxes; i++)
		if (box_y[i] == box_y[n] + 17 && box_x[i] <= middle &&
		    middle < box_x[i] + box_width[i])
			return path_of_box(i) ";" box_path[n]
	return box_path[n]
}

function check_boxes(    i) {
	for (i = 1; i <= boxes; i++)
		if (box_path[i] !~ /<blocked>|<queued>/)
			add_stack(path_of_box(i), box_self[i])
	check_stacks(undrawn + 0.0001 * boxes)
}

function check_page(    p, i, n, path, depth, f, counts, pair, t, at) {
	read_file(p)
	expect("the whole of self times", p["run whole ns"] / 1e9, range_time, 0)
	expect("the whole of totals", p["run whole allNs"] / 1e9, all_time, 0)
	for (i = 0; i < p["run frames fn length"]; i++) {
		depth = p["run frames depth " i]
		path[depth] = (depth > 0 ? path[depth - 1] ";" : "") \
		    p["functions name " p["run frames fn " i]]
		add_stack(path[depth], p["run frames self " i] / 1e9)
	}
	check_stacks(0)
	for (i = 0; i < p["run whole rows fn length"]; i++) {
		f = p["functions name " p["run whole rows fn " i]]
		listed["page", f] = 1
		expect(f "'s row", p["run whole rows self " i] / 1e9, self[f], 0)
		expect(f "'s count", p["run whole rows calls " i], calls[f], 0)
	}
	for (i = 0; i < p["run arcs calls length"]; i++)
		counts[p["functions name " p["run arcs caller " i]] ";" \
		    p["functions name " p["run arcs callee " i]]] += \
		    p["run arcs calls " i]
	for (pair in arc_calls)
		if (!is_cut || pair in counts)
			expect(pair "'s count", counts[pair], arc_calls[pair], 0)
	for (n = 0; n < p["run threads length"]; n++) {
		at = "run threads " n " "
		t = 100 + p[at "thread"]
		expect("thread " t, p[at "ns"] / 1e9, thread_time[t], 0)
		for (i = 0; i < p[at "rows fn length"]; i++) {
			f = p["functions name " p[at "rows fn " i]]
			expect(f " in " t, p[at "rows self " i] / 1e9,
			    thread_self[t, f], 0)
		}
	}
}

FILENAME == "json" && FNR == 1 { learn_report() }

FILENAME == "truth" {
	count = split($2, frames, ";")
	for (i = 1; i < count; i++)
		real_calls[frames[i] ";" frames[i + 1]] = 1
	if ($1 == "stack")
		add_stack($2, $3 / 1e6)
}

FILENAME == "table" && FNR == 1 {
	for (pair in arc_calls)
		if (split(pair, ends, ";"))
			check_call(ends[1], ends[2])
	if (!is_estimate && range_time == all_time && filters !~ /--hide/)
		check_stacks(0)
	forget_stacks()
}

# The waits follow the tables.
/^Of .* running/ { ended = FILENAME }
FILENAME == ended { next }

FILENAME == "table" && FNR > 1 && (f = name_in($0)) in self {
	listed["table", f] = 1
	expect(f "'s percentage", $1, percent(self[f], range_time), 0.05)
	expect(f "'s self time", $2, self[f], 0.005)
	expect(f "'s count", (filters ~ /--wall/ ? substr($0, 39) : $4) + 0,
	    calls[f], 0)
}

FILENAME == "threads" && /^Thread/ { thread = $2 }
FILENAME == "threads" && /^ *[0-9]/ {
	f = name_in($0)
	expect(f "'s percentage in " thread, $1,
	    percent(thread_self[thread, f], thread_time[thread]), 0.05)
}

FILENAME == "graph" { check_graph_line() }

FILENAME == "folded" {
	seconds = $NF / 1e6
	sub(/ [0-9]+$/, "")
	add_stack($0, seconds)
	folded_lines++
}

FILENAME == "svg" && FNR == 1 { check_stacks(1e-6 * folded_lines) }
FILENAME == "svg" { read_box_line() }
FILENAME == "svg" && /^<\/svg>/ { check_boxes() }
FILENAME == "page" && FNR == 1 { check_page() }

END {
	for (f in self)
		if (!is_cut && (!(("graph", f) in listed) || !(("page", f) in listed) ||
		    (self[f] + 0 > 0 && !(("table", f) in listed))))
			wrong(f " is missing from a view")
	if (!checks["page"] || (filters == "-t" && !checks["graph"]))
		wrong("nothing was checked")
	exit status
}
