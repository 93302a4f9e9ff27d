//! Names that are in the public API, or else this file would not compile.

pub fn is_public(name: &str) -> bool {
    ITEMS.iter().chain(METHODS).any(|path| path.join("::") == name)
}

macro_rules! items {
    ($($($part:ident)::+,)*) => {
        $(
            #[allow(unused_imports)]
            use scramjet::$($part)::+ as _;
        )*
        const ITEMS: &[&[&str]] = &[$(&[$(stringify!($part)),+]),*];
    };
}

/// Takes calls, which are compiled but not made, since a generic method cannot be named without its types.
macro_rules! methods {
    ($($($part:ident)::+($($argument:expr),*),)*) => {
        const METHODS: &[&[&str]] = &[$(&[$(stringify!($part)),+]),*];
        $(
            #[allow(unused_imports, unused_unsafe, clippy::macro_metavars_in_unsafe)]
            const _: fn() = || {
                use scramjet::*;
                // SAFETY: this is never run.
                _ = unsafe { $($part)::+($($argument),*) };
            };
        )*
    };
}

fn any<T>() -> T {
    unreachable!()
}

type Numbers = scramjet::range::Counting<u8>;
type Bytes = scramjet::Vector<u8, scramjet::Host>;

methods! {
    Cuda::no_wait(any()),
    Cuda::with_allocator(any(), any::<std::sync::Arc<dyn Allocator>>()),
    Cuda::with_stream(any(), any()),
    Policy::queued(any::<&scramjet::Seq>()),
    Range::bimap(any::<Numbers>(), |x| x, |x| x),
    Range::enumerate(any::<Numbers>()),
    Range::map(any::<Numbers>(), |x| x),
    Range::map_write(any::<Numbers>(), |x| x),
    Range::permute(any::<Numbers>(), 0..1),
    Range::rev(any::<Numbers>()),
    Range::skip(any::<Numbers>(), 1),
    Range::step_by(any::<Numbers>(), 1),
    Range::take(any::<Numbers>(), 1),
    Vector::as_ptr(any::<&Bytes>()),
    Vector::dedup(any::<&mut Bytes>(), &Seq),
    Vector::from_slice(&Seq, &[0]),
    Vector::retain(any::<&mut Bytes>(), &Seq, |_| true),
    Vector::spare(any::<&mut Bytes>()),
    Vector::truncate(any::<&mut Bytes>(), 0),
    View::from_raw_parts(&Seq, any::<*const u8>(), 0),
    ViewMut::from_raw_parts(&Seq, any::<*mut u8>(), 0),
    random::Engine::draw_in(any::<&mut random::Philox>(), 0..1),
}

items! {
    Allocator, Auto, Cuda, CustomRange, Device, Dynamic, Host, IntoRange, Par, Seq, Vector, View, ViewMut,
    adjacent_difference, adjacent_difference_in_place, adjacent_find, adjacent_find_by, all_of, any_of, argsort,
    batched_copy, binary_search, binary_search_by, binary_search_each, binary_search_each_by, bincount, collect,
    constant, copy, copy_if, copy_where, count, count_if, counting, custom, discard, equal, equal_by, equal_range,
    equal_range_by, equal_range_each, equal_range_each_by, exclusive_scan, exclusive_scan_by_key,
    exclusive_scan_by_key_by, exclusive_scan_by_key_in_place, exclusive_scan_by_key_in_place_by,
    exclusive_scan_in_place, fill, find, find_if, find_if_not, for_each, gather, gather_where, histogram_by_edges,
    histogram_even, inclusive_scan, inclusive_scan_by_key, inclusive_scan_by_key_by, inclusive_scan_by_key_in_place,
    inclusive_scan_by_key_in_place_by, inclusive_scan_from, inclusive_scan_from_in_place, inclusive_scan_in_place,
    is_heap, is_heap_by, is_heap_on, is_heap_until, is_heap_until_by, is_heap_until_on, is_partitioned, is_sorted,
    is_sorted_by, is_sorted_on, is_sorted_until, is_sorted_until_by, is_sorted_until_on, lower_bound, lower_bound_by,
    lower_bound_each, lower_bound_each_by, max_element, max_element_by, max_element_on, merge, merge_by, merge_by_key,
    merge_by_key_by, merge_on, min_element, min_element_by, min_element_on, minmax_element, minmax_element_by,
    minmax_element_on, mismatch, mismatch_by, non_trivial_runs, none_of, nth_element, partition, partition_copy,
    partition_copy_where, partition_point, partition_where, random::DefaultRandomEngine, random::DiscardBlock,
    random::HostNormal, random::LinearCongruential, random::LinearFeedbackShift, random::MinstdRand,
    random::MinstdRand0, random::Normal, random::Philox, random::Ranlux24, random::Ranlux24Base, random::Ranlux48,
    random::Ranlux48Base, random::SubtractWithCarry, random::Taus88, random::UniformInt, random::UniformReal,
    random::XorCombine, random::shuffled, reduce, reduce_by_key, reduce_by_key_by, reduce_into, reproducible_sum, remove, remove_copy,
    remove_copy_if, remove_copy_where, remove_if, remove_where, replace, replace_copy, replace_copy_if,
    replace_copy_where, replace_if, replace_where, reverse, reverse_copy, rotate, rotate_copy, run_length_decode,
    run_length_encode, scatter, scatter_where, searchsorted, segmented_exclusive_scan, segmented_inclusive_scan,
    segmented_inclusive_scan_from, segmented_reduce, segmented_sort, segmented_sort_by, segmented_sort_by_key,
    segmented_sort_by_key_by, segmented_top_k, segmented_top_k_by_key, segmented_top_k_on, sequence, set_difference,
    set_difference_by, set_difference_by_key, set_difference_by_key_by, set_difference_on, set_intersection,
    set_intersection_by, set_intersection_by_key, set_intersection_by_key_by, set_intersection_on,
    set_symmetric_difference, set_symmetric_difference_by, set_symmetric_difference_by_key,
    set_symmetric_difference_by_key_by, set_symmetric_difference_on, set_union, set_union_by, set_union_by_key,
    set_union_by_key_by, set_union_on, shift_left, shift_right, shuffle, shuffle_copy, sort, sort_by, sort_by_key,
    sort_by_key_by, sort_on, swap_ranges, tabulate, tabulated, three_way_partition, three_way_partition_copy, to_vec,
    top_k, top_k_by_key, top_k_on, transform, transform_if, transform_in_place, transform_in_place_with,
    transform_where, unique, unique_by, unique_by_key, unique_by_key_by, unique_by_key_copy, unique_by_key_copy_by,
    unique_copy, unique_copy_by, unique_count, unique_count_by, upper_bound, upper_bound_by, upper_bound_each,
    upper_bound_each_by, write_with, zip, zip_shortest,
}
