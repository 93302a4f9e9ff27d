//! Binary search in each segment.

use crate::numbered;
use crate::support::*;
use scramjet::prelude::*;

under_every_policy!(search_stays_in_its_segment, needles_of_another_type);

fn search_stays_in_its_segment(on: &Auto) {
    for_any(10, layouts(6000), |layout| {
        let mut items: Vec<_> = layout.words().iter().map(|x| x % 50).collect();
        layout.segments().for_each(|segment| items[segment].sort());
        let counts = (1..layout.offsets.len()).map(|s| [0, 0, 1, 5, 0, 2][hash(s as u64) as usize % 6]);
        let asked = Layout::of(1, counts, 1, !layout.seed);
        let needles: Vec<_> = asked.words().iter().map(|x| x % 52).collect();
        let (mut lower, mut upper) = (vec![99; asked.len], vec![99; asked.len]);
        let mut out = up(on, &lower);
        for (segment, i) in layout.segments().zip(asked.segments()).flat_map(|(s, n)| n.map(move |i| (s.clone(), i))) {
            lower[i] = items[segment.clone()].partition_point(|&x| x < needles[i]);
            upper[i] = items[segment].partition_point(|&x| x <= needles[i]);
        }
        let (items, offsets) = (up(on, &items), up(on, &layout.offsets));
        let (needles, needle_offsets) = (up(on, &needles), up(on, &asked.offsets));
        segmented_lower_bound(on, &items, &offsets, &needles, &needle_offsets, &mut out)?;
        assert!(out.to_vec()? == lower);
        segmented_upper_bound(on, &items, &offsets, &needles, &needle_offsets, &mut out)?;
        assert!(out.to_vec()? == upper);
        Ok(())
    });
}

fn needles_of_another_type(on: &Auto) {
    for_any(4, layouts(6000), |layout| {
        let mut records = numbered(layout.words());
        let ids = Vec::from_iter(records.iter().map(|record| record.0 as u8));
        let [mut lower, mut upper] = [(); 2].map(|()| vec![usize::MAX; layout.len]);
        let mut out = up(on, &lower);
        for segment in layout.segments() {
            records[segment.clone()].sort();
            for i in segment.clone() {
                lower[i] = records[segment.clone()].partition_point(|record| record.0 < ids[i].into());
                upper[i] = records[segment.clone()].partition_point(|record| record.0 <= ids[i].into());
            }
        }
        let (records, ids, offsets) = (&up(on, &records), &up(on, &ids), &up(on, &layout.offsets));
        segmented_lower_bound_by(on, records, offsets, ids, offsets, &mut out, |record, id| record.0 < id.into())?;
        assert!(out.to_vec()? == lower);
        segmented_upper_bound_by(on, records, offsets, ids, offsets, &mut out, |id, record| record.0 > id.into())?;
        assert!(out.to_vec()? == upper);
        Ok(())
    });
}
