//! What most programs need: `use scramjet::prelude::*`.
//!
//! It leaves out the names that `std` has too. `Result` and `Error` are not here, and `Range` only lends its methods.
//! The list is fixed, since a new name could clash with another glob import. Later additions are in the crate's root.

pub use crate::algorithm::{
    Side, adjacent_difference, adjacent_difference_in_place, adjacent_find, adjacent_find_by, all_of, anti_join,
    any_of, argsort, argsort_by, argsort_on, batched_copy, binary_search, binary_search_by, binary_search_each,
    binary_search_each_by, bincount, collect, copy, copy_if, copy_where, count, count_if, equal, equal_by, equal_range,
    equal_range_by, equal_range_each, equal_range_each_by, exclusive_scan, exclusive_scan_by_key,
    exclusive_scan_by_key_by, exclusive_scan_by_key_in_place, exclusive_scan_by_key_in_place_by,
    exclusive_scan_in_place, fill, filter_unkept, find, find_if, find_if_not, for_each, gather, gather_where, get,
    histogram_by_edges, histogram_even, inclusive_scan, inclusive_scan_by_key, inclusive_scan_by_key_by,
    inclusive_scan_by_key_in_place, inclusive_scan_by_key_in_place_by, inclusive_scan_from,
    inclusive_scan_from_in_place, inclusive_scan_in_place, is_heap, is_heap_by, is_heap_on, is_heap_until,
    is_heap_until_by, is_heap_until_on, is_partitioned, is_sorted, is_sorted_by, is_sorted_on, is_sorted_until,
    is_sorted_until_by, is_sorted_until_on, lower_bound, lower_bound_by, lower_bound_each, lower_bound_each_by,
    max_element, max_element_by, max_element_on, merge, merge_by, merge_by_key, merge_by_key_by, merge_on, min_element,
    min_element_by, min_element_on, minmax_element, minmax_element_by, minmax_element_on, mismatch, mismatch_by,
    non_trivial_runs, non_trivial_runs_by, none_of, nth_element, nth_element_by, nth_element_on, partition,
    partition_copy, partition_copy_where, partition_point, partition_where, reduce, reduce_by_key, reduce_by_key_by,
    reduce_into, remove, remove_copy, remove_copy_if, remove_copy_where, remove_if, remove_where, replace,
    replace_copy, replace_copy_if, replace_copy_where, replace_if, replace_where, reverse, reverse_copy, rotate,
    rotate_copy, run_length_decode, run_length_encode, run_length_encode_by, scatter, scatter_where, searchsorted,
    segmented_exclusive_scan, segmented_exclusive_scan_in_place, segmented_inclusive_scan,
    segmented_inclusive_scan_from, segmented_inclusive_scan_from_in_place, segmented_inclusive_scan_in_place,
    segmented_lower_bound, segmented_lower_bound_by, segmented_reduce, segmented_sort, segmented_sort_by,
    segmented_sort_by_key, segmented_sort_by_key_by, segmented_sort_on, segmented_top_k, segmented_top_k_by_key,
    segmented_top_k_on, segmented_upper_bound, segmented_upper_bound_by, sequence, set_difference, set_difference_by,
    set_difference_by_key, set_difference_by_key_by, set_difference_on, set_intersection, set_intersection_by,
    set_intersection_by_key, set_intersection_by_key_by, set_intersection_on, set_symmetric_difference,
    set_symmetric_difference_by, set_symmetric_difference_by_key, set_symmetric_difference_by_key_by,
    set_symmetric_difference_on, set_union, set_union_by, set_union_by_key, set_union_by_key_by, set_union_on,
    shift_left, shift_right, shuffle, shuffle_copy, sort, sort_by, sort_by_key, sort_by_key_by, sort_on, swap_ranges,
    tabulate, three_way_partition, three_way_partition_copy, to_vec, top_k, top_k_by_key, top_k_on, transform,
    transform_if, transform_in_place, transform_in_place_with, transform_where, unique, unique_by, unique_by_key,
    unique_by_key_by, unique_by_key_copy, unique_by_key_copy_by, unique_copy, unique_copy_by, unique_count,
    unique_count_by, upper_bound, upper_bound_by, upper_bound_each, upper_bound_each_by,
};
pub use crate::base::{Device, Dynamic, Host, Space};
pub use crate::memory::{AtomicView, Vector, View, ViewMut};
pub use crate::plan::{CopyIf, ExclusiveScan, InclusiveScan, Reduce, Scratch, Sort, SortBy, SortByKey, UniqueByKey};
pub use crate::policy::{Auto, Cuda, Par, Policy, Seq, Sim};
pub use crate::range::{CustomRange, InOut, InPlace, Input, IntoRange, Output, Range as _, Sink, Source};
pub use crate::range::{constant, counting, custom, discard, refs, tabulated, write_with, zip, zip_shortest};
pub use crate::{Ordered, Plain, op};
